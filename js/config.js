/** The plugin's `Config`. The addon reads the keys, so the host is to hand them on as they were written. */

/**
 * @typedef {import('./host-types.js').Schemastery} Schemastery
 * @typedef {import('./host-types.js').StandardSchema} StandardSchema
 */

/**
 * The host's copy, which a linked checkout cannot reach up to DSH 0.1.5.
 * @returns {Promise<Schemastery | undefined>}
 */
export function loadSchemastery() {
  // @ts-expect-error The host supplies this package, so a checkout has no typings for it.
  return import('@deepseek-ai/schemastery').then(
    (module) => module.default,
    () => undefined,
  )
}

/**
 * Any Standard Schema will load, but the host saves settings only for a schemastery one. That one lists no keys:
 * on each save the host would delete any other, such as a misspelt budget or a key of an earlier release. Neither
 * refuses anything, since DSH 0.2 runs a task without a plugin whose config is refused.
 * @param {Schemastery | undefined} z
 * @returns {StandardSchema}
 */
export function pluginSchema(z) {
  try {
    const anything = z?.any().default({})
    if (anything) return anything.volatile?.() ?? anything
  } catch {
    // The guard needs no form, and the settings page says when there is none.
  }
  return { '~standard': { version: 1, vendor: 'dsh-unloop', validate: (value) => ({ value: value ?? {} }) } }
}

/**
 * The config that `apply` was given, as it is now. A volatile one comes as a reference.
 * @param {any} config
 * @returns {unknown}
 */
export function currentConfig(config) {
  return typeof config?.get === 'function' ? config.get() : config
}

/**
 * JSON has no NaN or Infinity and would write null, which means the default; as words they are refused.
 * @param {unknown} config
 */
export function configJson(config) {
  return JSON.stringify(config ?? null, (_, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? String(value) : value,
  )
}
