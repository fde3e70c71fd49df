/** What enters a session: new input, committed replies, and rewritten history. */
import { sessionHistory } from '../history.js'
import { toInput, toReply, totalTokens } from '../messages.js'
import { noticeMessage } from '../session-format.js'

/**
 * @param {import('../host-types.js').Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 */
export function watchSession(ctx, runtime) {
  const { engine } = runtime

  // First in line, to see what the other listeners add to the step.
  ctx.on(
    'agent/pre-step',
    async ({ agent: { session } }, next) => {
      const decision = await next()
      const { messages } = decision
      if (decision.kind === 'reject' || !messages) return decision
      runtime.withAgent('reading the history', session, ({ guard }) => {
        if (!guard.asksForHistory()) return
        runtime.announce(guard.recall(engine, sessionHistory(session, messages), Date.now()))
      })
      const withNotice = runtime.withAgent('agent/pre-step', session, (state) => {
        const { guard } = state
        state.step = { waiting: [] }
        for (const message of messages) runtime.announce(guard.input(engine, toInput(message), Date.now()))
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
    'turn/start': (state) => (state.isInTurn = true),
    'turn/end': (state, { reason }) => {
      state.isInTurn = false
      state.guard.turnEnded(engine, reason.kind, reason.error?.code)
    },
    'goal/change': ({ guard, isInTurn }, { operation }) => isInTurn || guard.goalChanged(operation),
    'agent/inbox/spliced': ({ guard, step }, { inserted }) => {
      for (const message of inserted)
        if (guard.messageWaiting(toInput(message))) step.waiting.push(message.id)
    },
    'image/offload': ({ guard }) => guard.resultsForgotten(),
    'user/message': ({ guard }, message) =>
      runtime.announce(guard.input(engine, toInput(message), Date.now())),
    // The only place where a reply shows: `agent/pre-step` never carries one.
    'assistant/message': (state, { message, usage }) => {
      state.lastUsage = usage ?? state.lastUsage
      runtime.announce(
        state.guard.reply(engine, { ...toReply(message), tokens: totalTokens(usage) }, Date.now()),
      )
    },
  }
  /** @type {typeof onEvent} */
  const onReplacement = {
    'tool/result': ({ guard }) => guard.resultsForgotten(),
    'user/message': ({ guard }) => guard.historyRewritten(),
  }
  ctx.on('session/event', (session, { type, data, surfaceOp }) => {
    const take = (typeof surfaceOp === 'object' ? onReplacement : onEvent)[type]
    if (take) runtime.withAgent('session/event', session, (state) => take(state, data))
  })

  ctx.on('agent/disposed', ({ agent }) => runtime.release(agent.session))
}
