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
 * on each save the host would delete any other, such as a misspelt budget or a key of an earlier release.
 * @param {import('./addon-loader.js').Addon} addon
 * @param {Schemastery | undefined} z
 * @returns {StandardSchema}
 */
export function pluginSchema(addon, z) {
  /** @type {StandardSchema['~standard']['validate']} */
  const validate = (value) => {
    try {
      const { problems } = addon.checkConfig(configJson(value), process.env.DSH_UNLOOP_MODE)
      if (problems.length > 0) return { issues: problems.map(toIssue) }
    } catch {
      // A fault of ours must not fail the load. `apply` checks the config again, and reports.
    }
    return { value: value ?? {} }
  }
  try {
    if (z) {
      const live = () => z.any().volatile?.() ?? z.any()
      const wrapper = live()['~standard']
      /** @type {StandardSchema['~standard']['validate']} */
      const wrapped = (value) => {
        const checked = validate(value)
        return 'value' in checked ? wrapper.validate(checked.value) : checked
      }
      return Object.defineProperty(live(), '~standard', { value: { ...wrapper, validate: wrapped } })
    }
  } catch {
    // The guard needs no form, and the settings page says when there is none.
  }
  return { '~standard': { version: 1, vendor: 'dsh-unloop', validate } }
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

/** @param {import('./addon.js').ConfigProblem} problem */
function toIssue({ key, message }) {
  return key ? { message, path: [key] } : { message }
}
