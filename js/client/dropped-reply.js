/**
 * Works round a fault in the Chat of DSH 0.1.5. When a reply that it has begun to show is dropped, it
 * withdraws the nodes made for that reply, which its own assembler answers with a throw, and Chat stops
 * updating. Later releases hide such nodes, and so does this. It changes no other outcome.
 */

/** @typedef {import('./types.js').NodeDefinition<unknown>} Definition */

/**
 * @param {import('./types.js').ClientContext['uiConversation']['events']} events
 * @returns {() => void} undoes it
 */
export function hideDroppedReplies(events) {
  /** @type {Map<Definition, Definition['buildViewNode']>} */
  const originals = new Map()
  const wrap = () => {
    for (const definition of events.entries()) {
      if (!['assistant-step', 'turn-process'].includes(definition.kind) || originals.has(definition)) continue
      const build = definition.buildViewNode
      /** @type {typeof build} */
      const buildOrHide = (context) => {
        const node = build.call(definition, context)
        const shown = node ? undefined : context.current?.get('chat')
        return shown ? { ...shown, visibility: 'hidden' } : node
      }
      originals.set(definition, build)
      Reflect.set(definition, 'buildViewNode', buildOrHide)
    }
  }
  wrap()
  // Chat may load after this plugin.
  const unsubscribe = events.subscribe(wrap)
  return () => {
    unsubscribe()
    for (const [definition, build] of originals) Reflect.set(definition, 'buildViewNode', build)
  }
}
