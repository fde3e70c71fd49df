/** What enters a session: new input, committed replies, and rewritten history. */
import { logOf, writeFold } from '../history.js'
import { toInput, toReply, toStreamed } from '../messages.js'
import { noticeMessage } from '../session-format.js'
import { pause, wakeIfUrgent } from './queue.js'

/**
 * @param {import('../host-types.js').Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 */
export function watchSession(ctx, runtime) {
  const { engine } = runtime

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
      runtime.withAgent('agent/pre-step', session, ({ guard }) => {
        for (const message of messages) runtime.announce(guard.input(engine, toInput(message), Date.now()))
      })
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

  /** @type {Record<string, (state: import('../runtime.js').AgentState, data: any) => void>} */
  const onEvent = {
    'turn/end': ({ guard }, { reason }) => guard.turnEnded(engine, reason.kind, reason.error?.code),
    'agent/inbox/spliced': (state, change) => {
      state.guard.queueChanged({ ...change, inserted: change.inserted.map(toInput) })
      wakeIfUrgent(state)
    },
    'user/message': ({ guard }, message) =>
      runtime.announce(guard.input(engine, toInput(message), Date.now())),
    // The only place where a reply shows: `agent/pre-step` never carries one.
    'assistant/message': ({ guard, step }, { message, usage = {} }) => {
      if (!step.isGivingWay) guard.usage(JSON.stringify(usage), toStreamed(message), Date.now())
      runtime.announce(guard.reply(engine, toReply(message), Date.now()))
    },
  }
  for (const type of runtime.addon.courseEvents())
    onEvent[type] = ({ guard }, data) => guard.course(type, data.operation)
  /** @type {typeof onEvent} */
  const onReplacement = {
    'tool/result': ({ guard }) => guard.resultsForgotten(),
    'user/message': ({ guard }, message) => guard.historyRewritten(engine, toInput(message)),
  }
  ctx.on('session/event', (session, { type, data, surfaceOp }) => {
    const take = (typeof surfaceOp === 'object' ? onReplacement : onEvent)[type]
    if (take) runtime.withAgent('session/event', session, (state) => take(state, data))
  })

  ctx.on('agent/disposed', ({ agent }) => runtime.release(agent.session))
}
