/** A session's log as the addon reads it, and the edits that the addon makes to it. */
import { writeNotice } from './session-format.js'

/** @typedef {import('./host-types.js').Session} Session */

/** @param {Partial<import('./host-types.js').SessionEvent> | undefined} event */
export function toLine(event) {
  // The record of a committed reply's deltas is most of a log, and only repeats the message.
  const data = event?.type === 'assistant/message' ? { message: event.data.message } : event?.data
  return JSON.stringify(event && { ...event, data })
}

/**
 * @param {Session} session
 * @param {readonly import('./host-types.js').Message[]} [entering] Messages that are about to join it.
 * @returns {import('./addon.js').SessionLog}
 */
export function logOf(session, entering = []) {
  return {
    shown: () => [
      ...session.surface.nodes.map((seq) => toLine(session.eventAt(seq))),
      ...entering.map((data) => toLine({ type: 'user/message', data })),
    ],
    at: (seq) => toLine(session.eventAt(seq)),
    ofTypes: (types) =>
      session
        .snapshotEvents()
        .filter(({ type }) => types.includes(type))
        .map(toLine),
  }
}

/**
 * Writes the fold or the stop that the guard has decided on, if there is one.
 * @param {import('./runtime.js').Runtime} runtime
 * @param {Session} session
 */
export function writeFold(runtime, session) {
  runtime.withAgent('folding', session, ({ guard }) => {
    for (const edit of guard.fold(runtime.engine, logOf(session)))
      writeNotice(session, edit, runtime.tokenMeter)
  })
}
