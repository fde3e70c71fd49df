/** What a row in Chat says of a loop: the session's events, and the guard's record of it where there is one. */
import { subjectOf } from './chat.js'

/**
 * @typedef {import('./chat.js').PlacedAct} PlacedAct
 * @typedef {import('./types.js').LoopRecord} LoopRecord
 * @typedef {import('./types.js').Phrase} Phrase
 */

/** From the mildest action to the strongest, each with its count in a record. */
const COUNTERS = /** @type {const} */ ({ notice: 'notices', cut: 'cuts', deny: 'refusals', stop: 'stops' })
const ACTIONS = /** @type {PlacedAct['action'][]} */ (Object.keys(COUNTERS))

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
  // A stop of which there is no record.
  '': 'adviceUnknown',
}

/**
 * @param {PlacedAct[]} acts
 * @param {LoopRecord[]} records
 */
function recordOf(acts, records) {
  const loopId = acts.find((act) => act.loopId)?.loopId
  if (loopId) return records.find(({ id }) => String(id) === loopId)
  const unnamed = acts.find((act) => !act.kind)
  if (!unnamed) return undefined
  const { action, time } = unnamed
  return records.findLast(
    (loop) =>
      loop.acted && loop[COUNTERS[action]] > 0 && loop.start <= time && time <= loop.end + LOGGING_DELAY_MS,
  )
}

/**
 * @param {PlacedAct[]} acts
 * @param {LoopRecord[]} records Of the whole session.
 */
export function loopFacts(acts, records) {
  const record = recordOf(acts, records)
  // Chat loads only the latest events, and a record may be a moment behind them.
  const count = (/** @type {PlacedAct['action']} */ action) =>
    Math.max(acts.filter((act) => act.action === action).length, record?.[COUNTERS[action]] ?? 0)
  const taken = ACTIONS.filter((action) => count(action) > 0)
  const action = taken[taken.length - 1]
  const { kind = '', summary } = record ?? acts.findLast((act) => act.kind) ?? {}
  /** @type {Phrase[]} */
  const counts = taken
    .filter((action) => action !== 'stop')
    .map((action) => [count(action) === 1 ? `${action}Once` : `${action}Count`, { count: count(action) }])
  // A task that used up its budget need not be pointed elsewhere.
  const ending = kind === 'over-budget' ? undefined : action === 'stop' ? 'stopped' : record?.ending
  const advice = ADVICE[subjectOf({ action: acts[0].action, kind })] ?? 'adviceOther'
  return { action, summary, counts, ending, advice, record }
}
