/** Reads the saved settings, and hides from the page how each release of the host stores them. */

/**
 * @typedef {import('./types.js').Values} Values
 * @typedef {{key: string | null, message: string}} Problem
 * @typedef {(values: Values) => Promise<{config?: Values, problems: Problem[]}>} Check
 *
 * @typedef {object} Saved
 * @property {import('../schema-types.js').ConfigSchema} schema
 * @property {boolean} writable
 * @property {boolean} losesComments Whether the next save deletes comments from the file.
 * @property {boolean} mergesMaps Whether a saved map is added to that of `base`, instead of replacing it.
 * @property {Values} own The keys that have a saved value.
 * @property {Values} base What is written beneath them, and comes back on a reset.
 * @property {Values} written The config that the two make, without defaults.
 * @property {Values} values The same with defaults. A wrong value is there as it was written.
 * @property {Values} fallbacks What each key is without a saved value.
 * @property {Values} inForce What the guard runs on.
 * @property {boolean} isModeOverridden Whether DSH_UNLOOP_MODE is set.
 * @property {Problem[]} problems What is wrong with `written`.
 */

export const NAMESPACE = 'unloop'

/**
 * @param {unknown} value
 * @returns {value is Values}
 */
export const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other)

/**
 * @template T
 * @param {Record<string, T>} values
 * @param {(key: string, value: T) => boolean} isKept
 */
export const keep = (values, isKept) =>
  Object.fromEntries(Object.entries(values).filter(([key, value]) => isKept(key, value)))

/**
 * @param {import('./types.js').SettingsHost} host
 * @returns {Promise<Saved | undefined>} undefined if the host cannot save for this plugin
 */
export async function readSaved(host) {
  const [schema, { inForce, isModeOverridden, row }, { writable, namespaces }] = await Promise.all([
    host.schema(),
    host.state(),
    host.describe(),
  ])
  const section = namespaces.find(({ ns }) => ns === NAMESPACE)
  if (!section) return undefined
  const base = evaluated(row?.base ?? section.base ?? {}, section.base ?? {})
  const own = evaluated(row?.own ?? section.user ?? {}, section.value)
  // A row's config replaces the one beneath it whole, while settings.yaml is laid over it.
  const written = !row ? merged(base, own) : isSame(own, {}) ? base : own
  const [{ config, problems }, beneath] = await Promise.all([host.check(written), host.check(base)])
  const fallbacks = beneath.config ?? base
  const asMap = (/** @type {Values} */ block) => (isMap(block) ? block : {})
  return {
    schema,
    writable,
    losesComments: row?.hasComments ?? false,
    mergesMaps: !row,
    own: asMap(own),
    base,
    written: asMap(written),
    values: config ?? { ...fallbacks, ...(await readAround(problems, asMap(written), host.check)) },
    fallbacks,
    inForce,
    isModeOverridden,
    problems,
  }
}

/**
 * Puts the host's result in the place of each `!!js` expression, which only it can evaluate.
 * @param {Values} block
 * @param {Values} results
 * @returns {Values}
 */
function evaluated(block, results) {
  if (!isMap(block)) return block
  if ('__jsExpr' in block) return results
  const hasExpression = (/** @type {string} */ key) => JSON.stringify(block[key]).includes('"__jsExpr"')
  const keys = Object.keys(block)
  return Object.fromEntries(keys.map((key) => [key, hasExpression(key) ? results[key] : block[key]]))
}

/**
 * @param {Values} under
 * @param {Values} over
 */
function merged(under, over) {
  const result = { ...under }
  for (const [key, value] of Object.entries(over)) {
    result[key] = isMap(value) && isMap(under[key]) ? { ...under[key], ...value } : value
  }
  return result
}

/**
 * The right keys of a wrong config as the addon reads them, and the wrong ones as they are.
 * @param {Problem[]} problems
 * @param {Values} written
 * @param {Check} check
 */
async function readAround(problems, written, check) {
  const isWrong = (/** @type {string} */ key) => problems.some((problem) => problem.key === key)
  const { config = written } = await check(keep(written, (key) => !isWrong(key)))
  return { ...config, ...keep(written, isWrong) }
}
