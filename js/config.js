/** The plugin's `Config`, backed by the Rust type. */

/**
 * @typedef {{value: unknown} | {issues: {message: string, path?: string[]}[]}} Validated
 * @param {import('./addon-loader.js').Addon} addon
 */
export function standardSchema(addon) {
  /** @type {(value: unknown) => Validated} */
  const validate = (value) => {
    try {
      const { json, problems } = addon.checkConfig(configJson(value))
      return json ? { value: JSON.parse(json) } : { issues: problems.map(toIssue) }
    } catch {
      // A fault of ours must not fail the load. `apply` checks the config again, and reports.
      return { value }
    }
  }
  return { '~standard': { version: 1, vendor: 'dsh-unloop', validate } }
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
