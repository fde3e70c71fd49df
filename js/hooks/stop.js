/** Who hears of a stop besides the person: the goal that the turn served, and a subagent's parent. */
import { noticeMessage } from '../session-format.js'

/**
 * @param {import('../host-types.js').Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 * @param {import('../host-types.js').Agent} agent
 * @param {string} message
 */
export function tellOfStop(ctx, runtime, agent, message) {
  // The host would disarm the goal anyway, but give no reason.
  runtime.log.contain('blocking the goal', () => {
    const goals = ctx.get('goals')
    const { id, revision, phase, activation } = goals?.get(agent) ?? {}
    if (phase !== 'active' || activation !== 'armed') return
    goals.block(agent, { id, revision }, { code: 'loop-detected', message })
  })
  runtime.withAgent('telling the parent', agent.session, (subagent) => {
    const parent = runtime.parentOf(agent.session)
    runtime.withAgent('telling the parent', parent?.session, ({ guard }) => {
      const notice = guard.subagentStopped(runtime.engine, agent.session.id, subagent.guard)
      if (notice) parent?.inject(noticeMessage(parent.session, notice))
    })
  })
}
