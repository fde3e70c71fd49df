/** What enters a session: new input, committed replies, and rewritten history. */
import { toInput, toReply } from '../messages.js'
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
        const history = [...session.deriveMessages(), ...messages]
        const inputs = history.filter(({ role }) => role === 'user').map(toInput)
        const replies = history.filter(({ role }) => role === 'assistant').map(toReply)
        runtime.announce(guard.recall(engine, inputs, replies, Date.now()))
      })
      const withNotice = runtime.withAgent('agent/pre-step', session, ({ guard }) => {
        for (const message of messages) runtime.announce(guard.input(engine, toInput(message), Date.now()))
        const notice = guard.takeNotice(engine, messages.length > 0)
        return notice && { ...decision, messages: [...messages, noticeMessage(session, notice)] }
      })
      return withNotice ?? decision
    },
    { prepend: true },
  )

  // The only place where a reply shows: `agent/pre-step` never carries one.
  ctx.on('session/event', (session, { type, data, surfaceOp }) => {
    if (!surfaceOp) return
    runtime.withAgent('session/event', session, ({ guard }) => {
      if (surfaceOp !== 'append') {
        if (type === 'tool/result') guard.resultsForgotten()
        else if (type === 'user/message') guard.historyRewritten()
      } else if (type === 'assistant/message') {
        runtime.announce(guard.reply(engine, toReply(data.message), Date.now()))
      } else if (type === 'user/message') {
        runtime.announce(guard.input(engine, toInput(data), Date.now()))
      }
    })
  })

  ctx.on('agent/disposed', ({ agent }) => runtime.release(agent.session))
}
