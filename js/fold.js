/** Folding: the history as whole steps, and the edits that the addon makes to it. */
import { toInput, toResult } from './messages.js'
import { isOwn, messageOf, resultOf, writeNotice } from './session-format.js'

/**
 * @typedef {import('./host-types.js').Session} Session
 * @typedef {import('./host-types.js').SessionEvent} SessionEvent
 * @typedef {import('./addon.js').HistoryPassage} Passage
 */

/**
 * Writes the fold or the stop that the guard has decided on, if there is one.
 * @param {import('./runtime.js').Runtime} runtime
 * @param {Session} session
 */
export function writeFold(runtime, session) {
  runtime.withAgent('folding', session, ({ guard }) => {
    if (!guard.asksToFold()) return
    const history = passagesOf(session, session.surface.nodes)
    for (const edit of guard.fold(runtime.engine, history)) writeNotice(session, edit, runtime.tokenMeter)
  })
}

/**
 * The events `seqs`, with each result put beside its call.
 * @param {Session} session
 * @param {readonly number[]} seqs
 * @returns {Passage[]}
 */
export function passagesOf(session, seqs) {
  /** @type {SessionEvent[][]} */
  const groups = []
  for (const event of seqs.flatMap((seq) => session.eventAt(seq) ?? [])) {
    if (event.type === 'tool/result') groups.at(-1)?.push(event)
    else groups.push([event])
  }
  return groups.map(([first, ...results]) => {
    const seqs = [first, ...results].map(({ seq }) => seq)
    if (first.type === 'assistant/message') return { seqs, exchanges: exchangesOf(first, results) }
    if (first.type !== 'user/message' || results.length > 0) return { seqs }
    const hidden = passagesOf(session, hiddenBy(session, first))
    const foldedCalls = hidden.reduce((sum, { exchanges = [] }) => sum + exchanges.length, 0)
    return foldedCalls > 0 ? { seqs, foldedCalls } : { seqs, input: { ...toInput(first.data), blocks: [] } }
  })
}

/**
 * The events that a message of this plugin stands for, those behind its earlier messages included.
 * @param {Session} session
 * @param {SessionEvent} event
 * @returns {number[]}
 */
export function hiddenBy(session, event) {
  if (!isOwn(event) || typeof event.surfaceOp !== 'object') return []
  return (event.sourceEventSeqs ?? []).flatMap((seq) => {
    const replaced = session.eventAt(seq)
    return replaced && isOwn(replaced) ? hiddenBy(session, replaced) : [seq]
  })
}

/**
 * @param {SessionEvent} reply
 * @param {SessionEvent[]} results
 * @returns {import('./addon.js').CallExchange[] | undefined} nothing unless every call has its result
 */
function exchangesOf(reply, results) {
  const calls = messageOf(reply).content.filter(({ type }) => type === 'tool-call')
  const returned = new Map(results.map(resultOf).map((result) => [result.callId, result]))
  const exchanges = calls.flatMap(({ id, name = '', arguments: given }) => {
    const result = returned.get(id)
    return result
      ? { name, arguments: given || '{}', result: toResult(result.content), isError: result.isError }
      : []
  })
  return calls.length > 0 && exchanges.length === calls.length ? exchanges : undefined
}
