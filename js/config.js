/** The plugin's `Config`, backed by the Rust type. */

/**
 * @typedef {import('./addon-loader.js').Addon} Addon
 * @typedef {import('./host-types.js').Schema} Schema
 * @typedef {import('./host-types.js').Schemastery} Schemastery
 * @typedef {import('./host-types.js').StandardSchema} StandardSchema
 * @typedef {import('./schema-types.js').Property} Property
 */

/**
 * For each checked config, the keys that the user wrote. A default is not the same as its value
 * written out: a written `mode: remind` switches `stopLoops` off.
 * @type {WeakMap<object, object>}
 */
const writtenParts = new WeakMap()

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
 * Any Standard Schema will load, but the host saves settings only for a schemastery one.
 * @param {Addon} addon
 * @param {Schemastery | undefined} z
 * @returns {StandardSchema}
 */
export function pluginSchema(addon, z) {
  // The loader passes a config through `simplify` before it writes one back to a file.
  const writing = { simplify: asWritten }
  const plain = Object.assign(standardSchema(addon), writing)
  try {
    return z ? Object.assign(formSchema(addon, z, plain), writing) : plain
  } catch {
    // The guard needs no form, and the settings page says when there is none.
    return plain
  }
}

/**
 * @param {Addon} addon
 * @returns {StandardSchema}
 */
function standardSchema(addon) {
  /** @type {StandardSchema['~standard']['validate']} */
  const validate = (value) => {
    try {
      const { json, problems } = addon.checkConfig(configJson(value), process.env.DSH_UNLOOP_MODE)
      if (!json) return { issues: problems.map(toIssue) }
      const config = JSON.parse(json)
      const written = Object.entries(config).filter(([key]) => (Object(value)[key] ?? null) !== null)
      writtenParts.set(config, Object.fromEntries(written))
      return { value: config }
    } catch {
      // A fault of ours must not fail the load. `apply` checks the config again, and reports.
      return { value }
    }
  }
  return { '~standard': { version: 1, vendor: 'dsh-unloop', validate } }
}

/**
 * Schemastery alone would accept a misspelt key and refuse `"6"`, so it only describes the keys and
 * wraps what the addon has passed.
 * @param {Addon} addon
 * @param {Schemastery} z
 * @param {StandardSchema} plain
 */
function formSchema(addon, z, plain) {
  /** @type {import('./schema-types.js').ConfigSchema} */
  const { properties } = JSON.parse(addon.configSchema())
  const fields = Object.entries(properties).map(([key, property]) => [key, toField(z, property)])
  // Volatile as a whole: a wrong edit to a running profile then leaves the last good config in force.
  const live = (/** @type {Schema} */ schema) => schema.volatile?.() ?? schema
  const form = live(z.object(Object.fromEntries(fields)))
  const wrapper = live(z.any())['~standard']
  /** @type {StandardSchema['~standard']['validate']} */
  const validate = (value) => {
    const checked = plain['~standard'].validate(value)
    return 'value' in checked ? wrapper.validate(checked.value) : checked
  }
  return Object.defineProperty(form, '~standard', { value: { ...wrapper, validate } })
}

/**
 * @param {Schemastery} z
 * @param {Property} property
 */
function toField(z, property) {
  const byType = {
    boolean: () => z.boolean(),
    integer: () => z.natural(),
    number: () => z.number(),
    string: () => (property.enum ? z.union(property.enum) : z.string()),
    array: () => z.array(z.string()),
    object: () => z.dict(z.array(z.string())),
  }
  let field = byType[property.type]().description(property.description).default(property.default)
  if (property.minimum !== undefined) field = field.min(property.minimum)
  if (property.maximum !== undefined) field = field.max(property.maximum)
  return field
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
 * A checked config without the defaults that the check filled in.
 * @param {unknown} config
 */
export function asWritten(config) {
  return writtenParts.get(Object(config)) ?? config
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
