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

/** @param {{id?: string}} message */
export const loopIdOf = ({ id }) => Number(id?.match(/^unloop:(\d+):/)?.[1])

/**
 * @param {Session} session
 * @param {Notice} notice
 */
export function appendNotice(session, notice) {
  return session.append('user/message', noticeMessage(session, notice), { surfaceOp: 'append' })
}

/**
 * Records a retry as the host records its own, without which it shows no token total for the turn. A log
 * whose retries are misnumbered cannot be migrated, so each is the only retry of a policy of its own.
 * @param {Session} session
 * @param {import('./host-types.js').FailedRequest} failed
 */
export function appendRetry(session, { turn, step, provider, failure }) {
  const retry = { retryId: randomUUID(), turn, step, retry: 1 }
  const policy = { mode: 'normal', policyKey: `dsh-unloop:${retry.retryId}`, maxRetries: 1, delayMs: 0 }
  session.append('llm/retry', { ...retry, provider, ...policy, failure })
  session.append('llm/retry-started', retry)
}

/** @param {import('./host-types.js').SessionEvent} event A message of any role. */
export function messageOf({ type, data }) {
  return /** @type {import('./host-types.js').Message} */ (type === 'user/message' ? data : data.message)
}

/**
 * Puts a notice in the place of one message, in the model's view only. It has to be a user message:
 * migration refuses an assistant message that replaces another.
 * @param {Session} session
 * @param {{seq: number, notice: Notice}} replacement
 * @param {{estimateMessage(message: unknown): number} | undefined} tokenMeter
 */
export function replaceMessage(session, { seq, notice }, tokenMeter) {
  const event = session.eventAt(seq)
  if (!event || !session.surface.nodes.includes(seq)) return
  // The token meter learns what a replacement frees from the event just before it.
  if (tokenMeter) {
    session.append('compaction/prune', {
      shadowedRange: { start: seq, end: seq },
      shadowedSeqs: [seq],
      shadowedTokenCount: tokenMeter.estimateMessage(messageOf(event)),
    })
  }
  const range = session.header.version >= 3 ? { startSeq: seq, endSeq: seq } : { start: seq, end: seq }
  session.append('user/message', noticeMessage(session, notice), {
    surfaceOp: { op: 'replace', ...range },
    sourceEventSeqs: [seq],
  })
}
