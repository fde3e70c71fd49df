/** Another author's plugin, which injects context, blocks results, denies calls or rejects steps. */
import { randomUUID } from 'node:crypto'

export const name = 'neighbour'
export const inject = ['tools']

/**
 * @param {any} agent
 * @param {string} text
 */
function context(agent, text) {
  const source =
    agent.session.header.version >= 4 ? { kind: `plugin:${name}` } : { kind: 'plugin', plugin: name }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/**
 * @param {any} ctx
 * @param {object} config
 * @param {string} [config.injects] Added after every call.
 * @param {string} [config.blocks] Stands in for every result.
 * @param {string} [config.denies] The reason for which every call is denied.
 * @param {number} [config.rejectsStep] This step of the first turn is rejected.
 */
export function apply(ctx, { injects, blocks, denies, rejectsStep }) {
  ctx.tools.guard(() => denies)
  ctx.on(
    'tools/post-execute',
    async (/** @type {any} */ exec, /** @type {any} */ _result, /** @type {any} */ next) => {
      const decision = blocks ? { kind: 'block', feedback: [{ type: 'text', text: blocks }] } : await next()
      if (!injects) return decision
      return {
        ...decision,
        additionalContexts: [...(decision.additionalContexts ?? []), context(exec.agent, injects)],
      }
    },
  )
  ctx.on('agent/pre-step', (/** @type {any} */ { turn, step }, /** @type {any} */ next) =>
    turn === 1 && step === rejectsStep ? { kind: 'reject' } : next(),
  )
}
