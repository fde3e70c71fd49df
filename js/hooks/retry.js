/** What follows a request that this plugin has failed: a retry, a person's message, or the end of the turn. */
import { writeFold } from '../history.js'
import { appendRetry, writeNotice } from '../session-format.js'
import { bringForward } from './queue.js'
import { tellOfStop } from './stop.js'

/**
 * @typedef {import('../host-types.js').Context} Context
 * @typedef {import('../runtime.js').StepState} StepState
 */

/**
 * @param {Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 */
export function watchFailures(ctx, runtime) {
  // First in line: the host's own retry plugin could otherwise retry a stop without end.
  ctx.on(
    'agent/request-error',
    async (failed, next) => {
      const { agent, failure } = failed
      const step = runtime.withAgent('agent/request-error', agent.session, (state) => state.step)
      const verdict = step?.verdict
      if (!step || !verdict?.notice || failure.code !== verdict.failure?.code) return next()
      step.verdict = undefined
      const { retry, notice, quotation } = verdict
      if (!retry) {
        writeFold(runtime, agent.session)
        return tellOfStop(ctx, runtime, agent, notice.text)
      }
      runtime.log.contain('adding a notice', () => {
        appendRetry(agent.session, failed)
        addNotice(ctx, agent.session, step, notice, quotation)
      })
      step.isGivingWay = bringForward(runtime, agent)
      return { kind: 'retry' }
    },
    { prepend: true },
  )
}

/**
 * Only the latest notice of a step keeps its quotation, so that they do not pile up.
 * @param {Context} ctx
 * @param {import('../host-types.js').Session} session
 * @param {StepState} step
 * @param {import('../addon.js').Notice} notice
 * @param {string | undefined} quotation
 */
function addNotice(ctx, session, step, notice, quotation) {
  if (quotation && step.quoting) writeNotice(session, step.quoting, ctx.get('tokenMeter'))
  const written = writeNotice(session, {
    seqs: [],
    notice: { ...notice, text: notice.text + (quotation ?? '') },
  })
  // Without its loop, since the web UI would count the shortened copy as another cut.
  if (quotation && written) step.quoting = { seqs: [written.seq], notice: { ...notice, loopId: undefined } }
}
