/** `/unloop`, where the host has a commands service. */
import { logOf } from './history.js'
import { writeNotice } from './session-format.js'

/**
 * @param {import('./host-types.js').Context} ctx
 * @param {import('./runtime.js').Runtime} runtime
 */
export function registerCommand(ctx, runtime) {
  /** @type {Parameters<typeof ctx.commands.register>[0]['handler']} */
  const handler = ({ agent: { session, status }, rawInput }) => {
    const answer = runtime.withAgent('/unloop', session, ({ guard }) => {
      const answer = guard.command(runtime.engine, rawInput, logOf(session), status !== 'idle', Date.now())
      for (const edit of answer.hide) writeNotice(session, edit, runtime.tokenMeter)
      return answer
    })
    if (!answer) return { kind: 'error', text: 'dsh-unloop had a fault; the log has the cause.' }
    return { kind: answer.isError ? 'error' : 'success', text: answer.text }
  }
  const { COMMAND_DESCRIPTION: description, COMMAND_HINT: hint } = runtime.addon
  // Never awaited: without the service it would not settle.
  ctx.inject(['commands'], ({ commands }) => {
    runtime.log.contain('/unloop', () =>
      commands.register({ name: 'unloop', description, input: { hint }, handler }),
    )
  })
}
