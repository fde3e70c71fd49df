/** Tells of a config that does not do what it was written for, and keeps a headless task from starting on a wrong one. */
import { fileURLToPath } from 'node:url'

const CODE = 'INVALID_CONFIG'

/** A task that is under way is not lost to an edit of the config. */
let hasStarted = false

/**
 * @param {import('./host-types.js').Context} ctx
 * @param {import('./runtime.js').Runtime} runtime
 */
export function watchConfig(ctx, runtime) {
  const { engine, log } = runtime
  const home = ctx.get('dshHomePath')?.()
  const ignored = () => (home && ctx.baseUrl ? engine.loadWarnings(home, fileURLToPath(ctx.baseUrl)) : [])
  for (const warning of log.contain('reading the patch files', ignored) ?? []) log.warn(warning)

  /** A tool may be registered for one agent only, so those of all agents so far are gathered. */
  const tools = new Set()
  const said = new Set()
  /** For each agent, the config that its tools were held against. */
  const checked = new WeakMap()
  /** @param {string} [language] */
  const mistakes = (language) => {
    for (const agent of ctx.agents.list()) for (const { name } of ctx.tools.schemas(agent)) tools.add(name)
    return JSON.parse(engine.mistakes([...tools], language))
  }

  ctx.on('agent/pre-step', ({ agent }, next) => {
    if (checked.get(agent) === runtime.config || runtime.parentOf(agent.session)) return next()
    checked.set(agent, runtime.config)
    log.contain('matching tool names', () => {
      for (const { message } of mistakes().unmatched) {
        if (!said.has(message)) log.warn(message)
        said.add(message)
      }
    })
    return next()
  })

  // Before the guard's own listener, and for the request of a title too.
  ctx.on('llm/stream', (_, next) => {
    const message = !hasStarted && runtime.isHeadless && runtime.complaint
    if (message) return failing(message)
    hasStarted = true
    return next()
  })
  // The host may be set to retry any failure.
  ctx.on('agent/request-error', ({ failure }, next) => (failure.code === CODE ? undefined : next()), {
    prepend: true,
  })

  return (/** @type {string} */ language) => ({ ...mistakes(language), ignored: ignored() })
}

/**
 * @param {string} message
 * @returns {AsyncIterable<import('./host-types.js').Chunk>}
 */
async function* failing(message) {
  yield { type: 'finish', reason: { kind: 'error', failure: { code: CODE, message } } }
}
