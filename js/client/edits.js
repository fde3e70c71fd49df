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
 * @param {Values} made Undefined resets a key, and null leaves it with no value.
 * @param {Check} check
 * @returns {Promise<Plan>}
 */
export async function planEdits(saved, made, check) {
  const changes = withoutRetired(saved, made)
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
function withChanges({ written, base, fallbacks, mergesMaps }, changes) {
  const result = { ...written }
  for (const [key, value] of Object.entries(changes)) {
    const fallback = fallbacks[key]
    result[key] = value === undefined ? base[key] : value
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
async function editsFor(saved, changes, wanted, check) {
  /** @type {import('./types.js').Edit[]} */
  const edits = []
  for (const [key, value] of Object.entries(changes)) {
    // A value that the key would have anyway is not stored, so that it can follow a new default.
    const { config } = await check(withChanges(saved, { ...changes, [key]: undefined }))
    const isStored =
      value !== undefined && !(isSame(config, wanted) && isSame(wanted[key], saved.fallbacks[key]))
    edits.push(
      isStored ? { op: 'set', path: [key], value: wanted[key] ?? null } : { op: 'unset', path: [key] },
    )
  }
  return edits
}

/**
 * A key of an earlier release may still have a say in the mode. It gives way to a mode that is chosen now.
 * @param {Saved} saved
 * @param {Values} changes
 */
function withoutRetired({ schema, written, base, problems }, changes) {
  if (!('mode' in changes)) return changes
  const isRetired = (/** @type {string} */ key) =>
    !(key in schema.properties) && problems.every((problem) => problem.key !== key)
  const masked = (/** @type {string} */ key) => (changes.mode !== undefined && key in base ? null : undefined)
  const retired = Object.keys(written).filter(isRetired)
  return { ...changes, ...Object.fromEntries(retired.map((key) => [key, masked(key)])) }
}
