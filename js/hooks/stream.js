/** Replies while they stream: cutting one, and ending a turn. */
import { DeltaBatcher } from '../delta-batcher.js'
import { GuardedReply } from '../guarded-reply.js'
import { Runtime } from '../runtime.js'
import { escalated, isEscalated } from './escalation.js'
import { watchFailures } from './retry.js'

/**
 * @typedef {import('../host-types.js').Chunk} Chunk
 * @typedef {import('../host-types.js').Context} Context
 * @typedef {import('../host-types.js').Session} Session
 */

/**
 * @param {Context} ctx
 * @param {Runtime} runtime
 */
export function watchStreams(ctx, runtime) {
  watchFailures(ctx, runtime)
  ctx.on('llm/stream', (options, next) => {
    const { sessionId, purpose } = options
    // Title and compaction requests share the agent's session id, but have a purpose.
    if (purpose || !sessionId || isEscalated(options)) return next()
    const session = runtime.log.contain('llm/stream', () => ctx.agents.get(sessionId)?.session)
    if (!session) return next()
    const instead = runtime.withAgent('llm/stream', session, (state) =>
      insteadOfRequest(runtime, session, state),
    )
    if (instead) return streamOf(instead)

    /** @type {DeltaBatcher<Chunk[]>} */
    const batcher = new DeltaBatcher(runtime.addon, (channel, text, call, isLast) => {
      // A reply outlives the copy of the plugin that began to watch it.
      const runtime = Runtime.current
      return runtime?.withAgent('llm/stream', session, (state) => {
        const report = state.guard.stream(runtime.engine, channel, text, Date.now(), call, isLast)
        return report ? cutShort(runtime, session, state, report, batcher.streamed) : undefined
      })
    })
    return new GuardedReply(
      escalated(ctx, runtime, session, options, next) ?? next(),
      batcher,
      options.signal,
    )
  })
}

/** @param {Chunk[]} chunks */
async function* streamOf(chunks) {
  yield* chunks
}

/**
 * The chunks that take the place of a request which is not to be sent.
 * @param {Runtime} runtime
 * @param {Session} session
 * @param {import('../runtime.js').AgentState} state
 * @returns {Chunk[] | undefined}
 */
function insteadOfRequest(runtime, session, { guard, step }) {
  // Only a new step takes messages from the queue. An empty reply ends this one, and stays out of the history.
  if (step.isGivingWay) return [{ type: 'finish', reason: { kind: 'stop' } }]
  const size = runtime.config.maxTokens ? runtime.contextOf(session).used : undefined
  const report = guard.request(runtime.engine, Date.now(), size)
  runtime.announce(report)
  if (!report?.failure) return undefined
  step.verdict = report
  return [{ type: 'finish', reason: { kind: 'error', failure: report.failure } }]
}

/**
 * The chunks that end a runaway reply, unless the plugin only observes.
 * @param {Runtime} runtime
 * @param {Session} session
 * @param {import('../runtime.js').AgentState} state
 * @param {import('../addon.js').Report} report
 * @param {import('../addon.js').StreamedReply} streamed
 * @returns {Chunk[] | undefined}
 */
function cutShort(runtime, session, { guard, step }, report, streamed) {
  runtime.announce(report)
  if (!report.failure) return undefined
  const context = runtime.contextOf(session)
  const remains = runtime.log.contain('quoting a cut reply', () =>
    guard.remains(runtime.engine, streamed, context),
  )
  step.verdict = { ...report, quotation: remains?.quotation }
  /** @type {Chunk} */
  const finish = { type: 'finish', reason: { kind: 'error', failure: report.failure } }
  return remains ? [{ type: 'usage', usage: JSON.parse(remains.usage) }, finish] : [finish]
}
