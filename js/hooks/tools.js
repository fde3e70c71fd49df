/** Tool calls: refusals before they run, and notices with their results. */
import { toCall, toResult } from '../messages.js'
import { noticeMessage } from '../session-format.js'

/**
 * @param {import('../host-types.js').Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 */
export function watchTools(ctx, runtime) {
  const { engine } = runtime

  ctx.tools.guard((execution) =>
    runtime.withAgent('the tool guard', execution.agent?.session, ({ guard }) => {
      return runtime.announce(guard.beforeCall(engine, toCall(execution), Date.now()))?.text
    }),
  )

  // First in line: a listener that blocks a result need not call the ones behind it.
  ctx.on(
    'tools/post-execute',
    async (execution, result, next) => {
      const decision = await next()
      const session = execution.agent?.session
      if (!session) return decision
      const withNotice = runtime.withAgent('tools/post-execute', session, ({ guard }) => {
        // When another plugin blocks a result, its feedback is what the model gets.
        const isBlocked = decision.kind === 'block'
        const text = toResult((isBlocked && decision.feedback) || result.content)
        const failed = isBlocked || result.isError
        const report = guard.afterCall(engine, toCall(execution), text, failed, Date.now())
        const notice = runtime.announce(report)
        const theirs = decision.additionalContexts ?? []
        return notice && { ...decision, additionalContexts: [noticeMessage(session, notice), ...theirs] }
      })
      return withNotice ?? decision
    },
    { prepend: true },
  )
}
