/**
 * A retry with other settings. It goes out as a request of its own in the place of the agent's. Changing the
 * agent's, in `agent/request`, would write the settings into the session, where a subagent, a compaction,
 * the model picker and a resume after a crash would all pick them up.
 */

/**
 * @typedef {import('../host-types.js').Chunk} Chunk
 * @typedef {import('../host-types.js').RequestOptions} RequestOptions
 * @typedef {import('../addon.js').RetrySettings} RetrySettings
 */

/** @type {WeakSet<RequestOptions>} */
const ownRequests = new WeakSet()

/** @param {RequestOptions} options */
export const isEscalated = (options) => ownRequests.has(options)

/**
 * The reply under the `retry…` keys, if they apply to this request.
 * @param {import('../host-types.js').Context} ctx
 * @param {import('../runtime.js').Runtime} runtime
 * @param {import('../host-types.js').Session} session
 * @param {RequestOptions} options
 * @param {() => AsyncIterable<Chunk>} asUsual
 * @returns {AsyncIterable<Chunk> | undefined}
 */
export function escalated(ctx, runtime, session, options, asUsual) {
  /** @type {<T>(ask: (guard: import('../addon.js').AgentGuard) => T) => T | undefined} */
  const ask = (question) => runtime.withAgent('changing a retry', session, ({ guard }) => question(guard))
  const due = () =>
    ask((guard) => guard.retrySettings(runtime.engine, options.provider, options.reasoningEffort))
  const first = due()
  return first ? untilAccepted(first) : undefined

  /**
   * @param {RetrySettings | null | undefined} settings
   * @returns {AsyncGenerator<Chunk, void, void>}
   */
  async function* untilAccepted(settings) {
    for (; settings; settings = due()) {
      const request = withSettings(options, settings, session.requestHeader()?.adapterDefaults)
      ownRequests.add(request)
      const finish = yield* relay(ctx.get('llm').stream(request), settings.missingReasoning, options.model)
      if (!finish) return
      const { code = '', message = '' } = finish.reason?.failure ?? {}
      const warning = ask((guard) => guard.retryFailed(code, message))
      if (!warning) return yield finish
      runtime.log.warn(warning)
    }
    yield* asUsual()
  }
}

/**
 * @param {RequestOptions} options
 * @param {RetrySettings} settings
 * @param {Record<string, boolean> | undefined} defaulted The settings that the session's model chose for itself.
 * @returns {RequestOptions}
 */
function withSettings(options, { model, reasoningEffort, temperature }, defaulted) {
  const kept = Object.entries(options).filter(([key]) => !(model && defaulted?.[key]))
  const changed = Object.entries({ model, reasoningEffort, temperature }).filter(
    ([, value]) => value !== undefined,
  )
  return /** @type {RequestOptions} */ (Object.freeze(Object.fromEntries([...kept, ...changed])))
}

/**
 * Passes a reply on in a form that the session's own model can be sent later.
 * @param {AsyncIterable<Chunk>} chunks
 * @param {string | undefined} reasoning To open with, if the reply has none.
 * @param {string} model The session's own.
 * @returns {AsyncGenerator<Chunk, Chunk | undefined>} the finish, held back, of a request that failed before any output
 */
async function* relay(chunks, reasoning, model) {
  /** @type {number | undefined} */
  let added
  for await (const chunk of chunks) {
    if (added === undefined && chunk.reason?.kind === 'error') return chunk
    if (added === undefined && chunk.index !== undefined) {
      added = reasoning && chunk.blockType !== 'reasoning' ? 1 : 0
      if (added) {
        yield { type: 'block-start', index: 0, blockType: 'reasoning' }
        yield { type: 'reasoning-delta', index: 0, text: reasoning }
        yield { type: 'block-end', index: 0, block: { type: 'reasoning', text: reasoning } }
      }
    }
    if (chunk.replayState) {
      // The host discards this record unless it names the session's model and has an entry for each block.
      const { response, blocks } = chunk.replayState
      const entries = blocks && { blocks: added ? [{ type: 'reasoning' }, ...blocks] : blocks }
      yield { ...chunk, replayState: { response: { ...response, model }, ...entries } }
    } else yield added && chunk.index !== undefined ? { ...chunk, index: chunk.index + added } : chunk
  }
  return undefined
}
