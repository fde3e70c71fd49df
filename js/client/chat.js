/** A row in Chat for each cut, refusal and stop, read from the events that the host logs anyway. */
import { createElement as h } from 'react'

/**
 * @typedef {import('../host-types.js').SessionEvent} SessionEvent
 * @typedef {{action: 'cut' | 'deny' | 'stop', text: string}} Incident
 */

const PREFIX = '[dsh-unloop] '
const REFUSAL = `Error: ${PREFIX}`

/** @param {import('../host-types.js').Block[] | undefined} content */
const firstText = (content) => content?.[0]?.text ?? ''

/**
 * @param {SessionEvent} event
 * @returns {Incident | undefined}
 */
function incidentIn({ type, data, surfaceOp }) {
  // A replacement rewrites what the model sees; it is nothing that happened.
  if (typeof surfaceOp === 'object') return undefined
  switch (type) {
    case 'user/message': {
      const { kind, plugin, summary } = data.source
      const isOurs = kind === 'plugin:dsh-unloop' || plugin === 'dsh-unloop'
      if (!isOurs || !summary?.startsWith('runaway-stream: ')) return undefined
      return { action: 'cut', text: firstText(data.content) }
    }
    case 'tool/result':
      // Up to log format 3, the result is the message's first block.
      return refusalIn(data.message.role === 'tool' ? data.message : data.message.content[0])
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return refusalIn(data)
    case 'turn/end': {
      const { error } = data.reason
      return error?.code === 'LOOP_DETECTED' ? { action: 'stop', text: error.message } : undefined
    }
    default:
      return undefined
  }
}

/**
 * @param {{isError?: boolean, content?: import('../host-types.js').Block[]} | undefined} result
 * @returns {Incident | undefined}
 */
function refusalIn(result) {
  const text = result?.isError ? firstText(result.content) : ''
  return text.startsWith(REFUSAL) ? { action: 'deny', text } : undefined
}

/** @type {import('./types.js').NodeDefinition<Incident & {seq: number}>} */
export const incidentNodes = {
  kind: 'unloop-incident',
  target: 'chat',
  match(event) {
    try {
      return incidentIn(event) ? { id: String(event.seq), role: 'start' } : null
    } catch {
      // An event of a shape that is new to us costs its row. A throw would cost the whole conversation.
      return null
    }
  },
  start: (_, { event }) => ({ .../** @type {Incident} */ (incidentIn(event)), seq: event.seq }),
  update: ({ state }) => state,
  buildViewNode({ key, id, state }) {
    if (!state) return null
    return {
      key,
      id,
      kind: incidentNodes.kind,
      target: 'chat',
      // Just before the host's own account of the failure, which is at the same event.
      anchorSeq: state.action === 'stop' ? state.seq - 0.01 : state.seq,
      // What belongs to a turn is folded away with its steps once the turn is over.
      location: { kind: 'session' },
      visibility: 'visible',
      data: state,
    }
  },
}

/** @param {{node: {data: Incident}, t: import('./types.js').Translate}} props */
export function IncidentRow({ node: { data }, t }) {
  const message = data.text.replace(REFUSAL, '').replace(PREFIX, '')
  // In both languages a message runs "what was done: why: the loop. What to do next."
  const why = message.split(/: |：/)[1]
  return h(
    'details',
    { className: 'unloop-incident', 'data-action': data.action },
    h('summary', null, h('b', null, t(data.action)), h('span', null, why)),
    h('p', null, message),
  )
}
