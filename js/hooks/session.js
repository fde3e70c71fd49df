/** What enters a session: new input, committed replies, and rewritten history. */
import { logOf, toLine, writeFold } from '../history.js'
import { toReply, toStreamed } from '../messages.js'
import { noticeMessage } from '../session-format.js'
import { pause, wakeIfUrgent } from './queue.js'

/**
 * @typedef {import('../host-types.js').Session} Session
 * @typedef {import('../host-types.js').SessionEvent} SessionEvent
 */

/**
 * @param {import('../host-types.js').Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 */
export function watchSession(ctx, runtime) {
  const { engine } = runtime
  const followed = runtime.addon.LIVE_EVENTS.split(' ')
  /** @type {(place: string, session: Session, event: Partial<SessionEvent>) => void} */
  const take = (place, session, event) =>
    runtime.withAgent(place, session, (state) => {
      runtime.announce(state.guard.event(engine, toLine(event), Date.now()))
      wakeIfUrgent(state)
    })

  // First in line, to see what the other listeners add to the step.
  ctx.on(
    'agent/pre-step',
    async ({ agent, signal }, next) => {
      const { session } = agent
      const decision = await next()
      const { messages } = decision
      if (decision.kind === 'reject' || !messages) return decision
      runtime.withAgent('reading the history', session, ({ guard }) => {
        runtime.announce(guard.recall(engine, logOf(session, messages), Date.now()))
      })
      for (const data of messages) take('agent/pre-step', session, { type: 'user/message', data })
      writeFold(runtime, session)
      const isGivingWay = await pause(runtime, agent, signal)
      const withNotice = runtime.withAgent('agent/pre-step', session, (state) => {
        const { guard } = state
        state.step = { isGivingWay }
        const delivery = guard.takeNotice(engine, messages.length > 0)
        if (delivery?.news) runtime.tellScript(delivery.news)
        return delivery && { ...decision, messages: [...messages, noticeMessage(session, delivery.notice)] }
      })
      return withNotice ?? decision
    },
    { prepend: true },
  )

  ctx.on('session/event', (session, event) => {
    const { type, data, surfaceOp } = event
    if (followed.includes(type) || typeof surfaceOp === 'object') return take('session/event', session, event)
    // The only place where a reply shows: `agent/pre-step` never carries one.
    if (type !== 'assistant/message') return
    runtime.withAgent('session/event', session, ({ guard, step }) => {
      if (!step.isGivingWay)
        guard.usage(JSON.stringify(data.usage ?? {}), toStreamed(data.message), Date.now())
      runtime.announce(guard.reply(engine, toReply(data.message), Date.now()))
    })
  })

  ctx.on('agent/disposed', ({ agent }) => runtime.release(agent.session))
}
