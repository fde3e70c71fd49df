/** Hides those of the host's own nodes in Chat that a loop's row stands for. It changes no other outcome. */
import { isOurs } from './chat.js'

/**
 * @typedef {import('./types.js').NodeDefinition<unknown>} Definition
 * @typedef {import('./types.js').ViewNode} ViewNode
 * @typedef {(built: ViewNode | null, shown: ViewNode | null | undefined) => ViewNode | null | undefined} ToHide
 */

/**
 * When a reply that it has begun to show is dropped, DSH 0.1.5 withdraws the nodes made for that reply, which
 * its own assembler answers with a throw, and Chat stops updating. Later releases hide such nodes.
 * @type {ToHide}
 */
const withdrawn = (built, shown) => (built ? undefined : shown)

/**
 * The loop's row counts the cuts. The host would add "Retried model request (1/1)" for each.
 * @type {ToHide}
 */
const retryAfterCut = (built) => (built?.data?.current?.failure?.code === 'LOOP_DETECTED' ? built : undefined)

/**
 * DSH 0.1.5 would add a row for each notice, which opens to what the model was told.
 * @type {ToHide}
 */
const notice = (built) => (built?.kind === 'context' && isOurs(built.data?.source ?? {}) ? built : undefined)

const TO_HIDE = new Map([
  ['assistant-step', withdrawn],
  ['turn-process', withdrawn],
  ['model-retry', retryAfterCut],
  ['input-message', notice],
])

/**
 * @param {import('./types.js').ClientContext['uiConversation']['events']} events
 * @returns {() => void} undoes it
 */
export function hideHostNodes(events) {
  /** @type {Map<Definition, Definition['buildViewNode']>} */
  const originals = new Map()
  const wrap = () => {
    for (const definition of events.entries()) {
      const toHide = TO_HIDE.get(definition.kind)
      if (!toHide || originals.has(definition)) continue
      const build = definition.buildViewNode
      /** @type {typeof build} */
      const buildOrHide = (context) => {
        const built = build.call(definition, context)
        const unwanted = toHide(built, context.current?.get('chat'))
        return unwanted ? { ...unwanted, visibility: 'hidden' } : built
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
