/** From the changes that a person made to the edits that the host is to save. The addon judges each step. */
import { isMap, isSame, keep } from './saved.js'

/**
 * @typedef {import('./types.js').Values} Values
 * @typedef {import('./saved.js').Saved} Saved
 */

/**
 * Changes are judged together, since one may be right only beside another.
 * @param {Saved} saved
 * @param {Values} made Undefined resets a key, and null leaves it with no value.
 * @param {import('./types.js').SettingsHost['check']} check
 */
export async function planEdits(saved, made, check) {
  let changes = withoutRetired(saved, made)
  const judge = (/** @type {Values} */ more) => check(withChanges(saved, { ...changes, ...more }))
  /** @type {Record<string, string>} Why each change at fault is left out. */
  const refusals = {}
  /** @type {Record<string, string>} The first reason for a key quotes the boxes; a later one, a saved value. */
  const reasons = {}
  const isNew = (/** @type {import('./types.js').ConfigProblem} */ problem) =>
    !saved.problems.some((known) => isSame(known, problem))

  let { config, problems } = await judge({})
  for (
    let problem;
    (problem = problems.find(({ key }) => key && changes[key] !== undefined) ?? problems.find(isNew));
  ) {
    const { key, message } = problem
    // A problem of one key may come from a change to another.
    const suspects = key && changes[key] !== undefined ? [key] : await causes(message, changes, saved, judge)
    if (suspects.length === 0) break
    for (const suspect of suspects) refusals[suspect] = reasons[key ?? ''] ??= message
    changes = keep(changes, (other) => !(other in refusals))
    ;({ config, problems } = await judge({}))
  }

  /** @type {import('./types.js').Edit[]} */
  const edits = []
  for (const [key, value] of Object.entries(changes)) {
    // A value that the key would have anyway is not stored, so that it can follow a new default.
    const isDefault =
      isSame(config[key], saved.fallbacks[key]) && isSame(config, (await judge({ [key]: undefined })).config)
    const isUnset = value === undefined || isDefault
    edits.push(
      isUnset ? { op: 'unset', path: [key] } : { op: 'set', path: [key], value: config[key] ?? null },
    )
  }
  return { edits, refusals }
}

/**
 * The changes without which the problem `message` goes away.
 * @param {string} message
 * @param {Values} changes
 * @param {Saved} saved
 * @param {(more: Values) => ReturnType<import('./types.js').SettingsHost['check']>} judge
 */
async function causes(message, changes, { written }, judge) {
  const keys = Object.keys(changes)
  const undone = await Promise.all(keys.map((key) => judge({ [key]: written[key] })))
  return keys.filter((_, at) => undone[at].problems.every((left) => left.message !== message))
}

/**
 * @param {Saved} saved
 * @param {Values} changes
 */
function withChanges({ written, base }, changes) {
  const result = { ...written }
  for (const [key, value] of Object.entries(changes)) {
    const beneath = base[key]
    result[key] = value === undefined ? beneath : value
    if (!isMap(value) || !isMap(beneath)) continue
    // An entry that is only left out would come back from beneath.
    result[key] = { ...Object.fromEntries(Object.keys(beneath).map((tool) => [tool, []])), ...value }
  }
  return result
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
