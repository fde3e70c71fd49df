/**
 * All that the plugin writes into a session, and so all that differs between log formats. The host
 * refuses to open or migrate a log with an unknown event type, or with one key too many in these.
 */
import { randomUUID } from 'node:crypto'

/**
 * @typedef {import('./addon.js').Notice} Notice
 * @typedef {import('./host-types.js').Session} Session
 */

/**
 * @param {Session} session
 * @param {Notice} notice
 * @returns {import('./host-types.js').Message}
 */
export function noticeMessage(session, { text, summary, loopId }) {
  const sender =
    session.header.version >= 4 ? { kind: 'plugin:dsh-unloop' } : { kind: 'plugin', plugin: 'dsh-unloop' }
  return {
    // The source can take no further key, so the web UI learns a notice's loop from its id.
    id: loopId ? `unloop:${loopId}:${randomUUID()}` : randomUUID(),
    role: 'user',
    content: [{ type: 'text', text }],
    source: { ...sender, form: 'notice', summary },
  }
}

/**
 * @param {Session} session
 * @param {Notice} notice
 */
export function appendNotice(session, notice) {
  session.append('user/message', noticeMessage(session, notice), { surfaceOp: 'append' })
}

/**
 * Puts a notice in the place of one reply, in the model's view only. It has to be a user message:
 * migration refuses an assistant message that replaces another.
 * @param {Session} session
 * @param {import('./addon.js').HiddenReply} hidden
 * @param {{estimateMessage(message: unknown): number} | undefined} tokenMeter
 */
export function hideReply(session, { seq, notice }, tokenMeter) {
  // The token meter learns what a replacement frees from the event just before it.
  if (tokenMeter) {
    session.append('compaction/prune', {
      shadowedRange: { start: seq, end: seq },
      shadowedSeqs: [seq],
      shadowedTokenCount: tokenMeter.estimateMessage(session.eventAt(seq)?.data.message),
    })
  }
  const range = session.header.version >= 3 ? { startSeq: seq, endSeq: seq } : { start: seq, end: seq }
  session.append('user/message', noticeMessage(session, notice), {
    surfaceOp: { op: 'replace', ...range },
    sourceEventSeqs: [seq],
  })
}
