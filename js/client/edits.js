/** From the changes that a person made to the edits that the host is to save. The addon judges each step. */
import { isMap, isSame, keep } from './saved.js'

/**
 * @typedef {import('./types.js').Values} Values
 * @typedef {import('./saved.js').Saved} Saved
 * @typedef {import('./saved.js').Check} Check
 *
 * @typedef {object} Plan
 * @property {import('./types.js').Edit[]} edits
 * @property {Record<string, string>} refusals Why each change at fault is left out.
 * @property {string} [obstacle] A wrong saved value, with which the host would save nothing.
 */

/**
 * Changes are judged together, since one may be right only beside another.
 * @param {Saved} saved
 * @param {Values} changes Undefined resets a key, and null leaves it with no value.
 * @param {Check} check
 * @returns {Promise<Plan>}
 */
export async function planEdits(saved, changes, check) {
  const judge = (/** @type {Values} */ some) => check(withChanges(saved, some))
  /** @type {Record<string, string>} */
  const refusals = {}
  /** The first reason given for a key quotes what is in the boxes; a later one may quote a saved value. */
  const reasons = new Map()
  for (;;) {
    const rest = keep(changes, (key) => !(key in refusals))
    if (Object.keys(rest).length === 0) return { edits: [], refusals }
    const { config, problems } = await judge(rest)
    if (config) return { edits: await editsFor(saved, rest, config, check), refusals }
    for (const { key, message } of problems) if (!reasons.has(key)) reasons.set(key, message)
    const faults = await changesAtFault(rest, problems, judge)
    if (faults.length === 0) return { edits: [], refusals, obstacle: problems[0].message }
    for (const [key, problem] of faults) refusals[key] = reasons.get(problem.key)
  }
}

/**
 * The changes that a problem names, or else those without which a problem goes away.
 * @param {Values} changes
 * @param {import('./saved.js').Problem[]} problems
 * @param {Check} judge
 */
async function changesAtFault(changes, problems, judge) {
  /** @type {[key: string, problem: import('./saved.js').Problem][]} */
  const faults = []
  for (const problem of problems)
    if (problem.key && problem.key in changes) faults.push([problem.key, problem])
  if (faults.length > 0) return faults
  for (const key of Object.keys(changes)) {
    const without = await judge(keep(changes, (other) => other !== key))
    const caused = problems.find(({ message }) => without.problems.every((left) => left.message !== message))
    if (caused) faults.push([key, caused])
  }
  return faults
}

/**
 * @param {Saved} saved
 * @param {Values} changes
 */
function withChanges({ values, fallbacks, mergesMaps }, changes) {
  const result = { ...values }
  for (const [key, value] of Object.entries(changes)) {
    const fallback = fallbacks[key]
    result[key] = value === undefined ? fallback : value
    if (!mergesMaps || !isMap(value) || !isMap(fallback)) continue
    // An entry that is only left out would come back from beneath.
    result[key] = { ...Object.fromEntries(Object.keys(fallback).map((tool) => [tool, []])), ...value }
  }
  return result
}

/**
 * @param {Saved} saved
 * @param {Values} changes
 * @param {Values} wanted The whole config that is to result.
 * @param {Check} check
 * @returns {Promise<import('./types.js').Edit[]>}
 */
async function editsFor({ written, base, fallbacks }, changes, wanted, check) {
  // A value that the key would have anyway is not stored, so that it can follow a new default.
  const stored = new Set(Object.keys(changes).filter((key) => !isSame(wanted[key], fallbacks[key])))
  const next = { ...written }
  for (const key of Object.keys(changes)) next[key] = stored.has(key) ? wanted[key] : base[key]

  // The default of one key may hang on another, as that of stopLoops does on mode. What the page shows is kept.
  const { config = wanted } = await check(next)
  const isReset = (/** @type {string} */ key) => key in changes && changes[key] === undefined
  for (const key of Object.keys(wanted))
    if (!isSame(config[key], wanted[key]) && !isReset(key)) stored.add(key)

  return [...new Set([...Object.keys(changes), ...stored])].map((key) =>
    stored.has(key) ? { op: 'set', path: [key], value: wanted[key] ?? null } : { op: 'unset', path: [key] },
  )
}
