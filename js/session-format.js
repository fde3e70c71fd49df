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

/**
 * Puts a notice in the place of the messages `seqs`, in the model's view only, or at the end if there are none.
 * It has to be a user message: migration refuses an assistant message that replaces another.
 * @param {Session} session
 * @param {import('./addon.js').SessionEdit} edit
 * @param {{estimateMessage(message: unknown): number}} [tokenMeter]
 */
export function writeNotice(session, { seqs, notice }, tokenMeter) {
  const message = noticeMessage(session, notice)
  if (seqs.length === 0) return session.append('user/message', message, { surfaceOp: 'append' })
  const [start, end] = [seqs[0], seqs.at(-1)]
  if (!session.surface.nodes.includes(start)) return undefined
  // The token meter learns what a replacement frees from the event just before it.
  if (tokenMeter) {
    const replaced = seqs.flatMap((seq) => session.eventAt(seq) ?? []).map(({ data }) => data.message ?? data)
    session.append('compaction/prune', {
      shadowedRange: { start, end },
      shadowedSeqs: seqs,
      shadowedTokenCount: replaced.reduce((sum, each) => sum + tokenMeter.estimateMessage(each), 0),
    })
  }
  const range = session.header.version >= 3 ? { startSeq: start, endSeq: end } : { start, end }
  return session.append('user/message', message, {
    surfaceOp: { op: 'replace', ...range },
    sourceEventSeqs: seqs,
  })
}
