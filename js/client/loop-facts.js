/** What a row in Chat says of a loop: the guard's record of it, or what the session shows where there is none. */
import { subjectOf } from './chat.js'

/**
 * @typedef {import('./chat.js').PlacedAct} PlacedAct
 * @typedef {import('./types.js').LoopRecord} LoopRecord
 * @typedef {import('./types.js').Phrase} Phrase
 */

/** From the mildest action to the strongest, each with its count in a record. */
const COUNTERS = /** @type {const} */ ({
  wait: 'waits',
  notice: 'notices',
  fold: 'folds',
  cut: 'cuts',
  deny: 'refusals',
  stop: 'stops',
})
const ACTIONS = /** @type {(keyof typeof COUNTERS)[]} */ (Object.keys(COUNTERS))

/** The host logs an act a moment after the guard decides on it. */
const LOGGING_DELAY_MS = 2000

/**
 * The setting that governs each subject.
 * @type {Record<string, string>}
 */
const ADVICE = {
  calls: 'adviceCalls',
  'runaway-stream': 'adviceCuts',
  'over-budget': 'adviceBudget',
  // A stop by an earlier release, of which there is no record.
  '': 'adviceUnknown',
}

/**
 * What finds the record of these acts even if a branch has inherited them: the loop's id, or else their time.
 * @param {PlacedAct[]} acts
 */
export const markOf = (acts) => acts.find((act) => act.loopId)?.loopId ?? acts[acts.length - 1].time

/**
 * @param {PlacedAct[]} acts
 * @param {LoopRecord[]} records
 */
function recordOf(acts, records) {
  const mark = markOf(acts)
  if (acts.some((act) => act.loopId)) return records.find(({ id }) => id === mark)
  const counter = COUNTERS[acts[acts.length - 1].action]
  // A notice with no id is of no loop of this session's own.
  if (counter === 'notices') return undefined
  return records.findLast(
    ({ did, start, end }) => did[counter] > 0 && start <= mark && mark <= end + LOGGING_DELAY_MS,
  )
}

/**
 * @param {PlacedAct[]} acts
 * @param {LoopRecord[]} records Of the whole session.
 */
export function loopFacts(acts, records) {
  const record = recordOf(acts, records)
  // Chat loads only the latest events, and a record may be a moment behind them.
  const count = (/** @type {keyof typeof COUNTERS} */ action) =>
    Math.max(acts.filter((act) => act.action === action).length, record?.did[COUNTERS[action]] ?? 0)
  const taken = ACTIONS.filter((action) => count(action) > 0)
  const action = taken[taken.length - 1]
  const { kind = '' } = record ?? acts.findLast((act) => act.kind) ?? {}
  /** @type {Phrase[]} */
  const counts = taken
    .filter((action) => action !== 'stop')
    .map((action) => [count(action) === 1 ? `${action}Once` : `${action}Count`, { count: count(action) }])
  const isBudget = kind === 'over-budget'
  // A task that used up its budget need not be pointed elsewhere.
  const story = isBudget
    ? [action === 'stop' ? 'budgetStopped' : 'budgetLow']
    : action === 'stop'
      ? ['stopped']
      : [`${action}Means`, record?.ending ?? []].flat()
  const advice = ADVICE[subjectOf({ action: acts[0].action, kind })] ?? 'adviceOther'
  return { action, kind, counts, story, advice, record }
}
