/** Reads the saved settings. */

/**
 * @typedef {import('./types.js').Values} Values
 * @typedef {import('./types.js').GuardState & SavedValues} Saved
 *
 * @typedef {object} SavedValues
 * @property {import('../schema-types.js').ConfigSchema} schema
 * @property {'unsavable' | 'readOnly' | undefined} obstacle Why nothing can be saved.
 * @property {Values} own The keys that have a saved value.
 * @property {Values} base What is written beneath them, and comes back on a reset.
 * @property {Values} written The config that the host gives the guard.
 * @property {Values} values The same with defaults. A wrong value is there as it was written.
 * @property {Values} fallbacks What each key is without a saved value.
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
 * @returns {Promise<Saved>}
 */
export async function readSaved(host) {
  const [schema, state, { writable, namespaces }] = await Promise.all([
    host.schema(),
    host.state(),
    host.describe(),
  ])
  const section = namespaces.find(({ ns }) => ns === NAMESPACE)
  const blocks = [section?.user, section?.base, section ? section.value : state.inForce]
  const [own, base, written] = blocks.map((block) => (isMap(block) ? block : {}))
  const [{ config, problems }, beneath] = await Promise.all([host.check(written), host.check(base)])
  const wrong = keep(written, (key) => problems.some((problem) => problem.key === key))
  const obstacle = !section ? 'unsavable' : writable ? undefined : 'readOnly'
  return {
    ...state,
    schema,
    obstacle,
    own,
    base,
    written,
    values: { ...config, ...wrong },
    fallbacks: beneath.config,
  }
}
