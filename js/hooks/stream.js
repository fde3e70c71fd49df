/** Replies while they stream: cutting one, retrying it, and ending a turn. */
import { DeltaBatcher } from '../delta-batcher.js'
import { Runtime } from '../runtime.js'
import { appendNotice } from '../session-format.js'
import { tellOfStop } from './stop.js'

/**
 * @typedef {import('../host-types.js').Chunk} Chunk
 * @typedef {import('../host-types.js').Session} Session
 */

/**
 * @param {import('../host-types.js').Context} ctx
 * @param {Runtime} runtime
 */
export function watchStreams(ctx, runtime) {
  ctx.on('llm/stream', ({ sessionId, purpose }, next) => {
    // Title and compaction requests share the agent's session id, but have a purpose.
    const agent =
      purpose || !sessionId ? undefined : runtime.log.contain('llm/stream', () => ctx.agents.get(sessionId))
    return agent ? guardedReply(runtime, agent.session, next) : next()
  })

  // First in line: the host's own retry plugin could otherwise retry a stop without end.
  ctx.on(
    'agent/request-error',
    async ({ agent, failure }, next) => {
      const { session } = agent
      const verdict = runtime.withAgent('agent/request-error', session, (state) => {
        const { verdict } = state
        state.verdict = undefined
        return verdict
      })
      if (!verdict?.notice || failure.code !== verdict.failure?.code) return next()
      const { retry, notice } = verdict
      if (!retry) return tellOfStop(ctx, runtime, agent, notice.text)
      runtime.log.contain('adding a notice', () => appendNotice(session, notice))
      return { kind: 'retry' }
    },
    { prepend: true },
  )
}

/**
 * Passes the reply on as it comes. Leaving the loop early closes the connection to the model.
 * @param {Runtime} runtime
 * @param {Session} session
 * @param {() => AsyncIterable<Chunk>} next
 * @returns {AsyncIterable<Chunk>}
 */
async function* guardedReply({ addon }, session, next) {
  let ending = judge(session, (guard, engine) => guard.request(engine, Date.now()))
  if (!ending) {
    const batcher = new DeltaBatcher(addon, (channel, text) =>
      judge(session, (guard, engine) => guard.stream(engine, channel, text, Date.now())),
    )
    for await (const chunk of next()) {
      // A delta goes out before it is judged. Anything else could complete the reply, so it waits.
      const isDelta = batcher.takes(chunk)
      if (isDelta) yield chunk
      ending = isDelta ? batcher.add(chunk) : batcher.flush()
      if (ending) break
      if (!isDelta) yield chunk
    }
  }
  if (ending) yield ending
}

/**
 * Asks the guard, and turns a verdict that is to be acted on into the chunk that fails the request.
 * @param {Session} session
 * @param {(guard: import('../addon.js').AgentGuard, engine: Runtime['engine']) => import('../addon.js').Report | null} ask
 * @returns {Chunk | undefined}
 */
function judge(session, ask) {
  const runtime = Runtime.current
  return runtime?.withAgent('llm/stream', session, (state) => {
    const report = ask(state.guard, runtime.engine)
    runtime.announce(report)
    if (!report?.failure) return undefined
    state.verdict = report
    return { type: 'finish', reason: { kind: 'error', failure: report.failure } }
  })
}
