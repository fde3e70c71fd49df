/** What a session's log holds from before, in the form that the addon takes. */
import { hiddenBy, passagesOf } from './fold.js'
import { nothingStreamed, toInput, toReply, toResult } from './messages.js'
import { isOwn, loopIdOf, messageOf, resultOf } from './session-format.js'

/**
 * @typedef {import('./host-types.js').Session} Session
 * @typedef {import('./host-types.js').SessionEvent} SessionEvent
 */

const FAILURE_CODE = 'LOOP_DETECTED'

/**
 * What the model sees.
 * @param {Session} session
 * @param {readonly import('./host-types.js').Message[]} [entering] Messages that are about to join it.
 * @returns {import('./addon.js').SessionHistory}
 */
export function sessionHistory(session, entering = []) {
  const events = session.snapshotEvents()
  const visible = session.surface.nodes.flatMap((seq) => toHistory(session.eventAt(seq)))
  const joining = entering.map((message) => ({ seq: events.length, time: 0, input: toInput(message) }))
  const commands = events.flatMap(({ type, seq, data }) => {
    // Reopening a session switches the guard on again.
    if (type === 'session/end-seed') return { seq, input: 'on' }
    return type === 'command/run' && data.name === 'unloop' ? { seq, input: data.args ?? '' } : []
  })
  return { messages: [...visible, ...joining], commands }
}

/**
 * What the log has besides: all input, this plugin's stops, and the replies that were cut or hidden.
 * @param {Session} session
 * @returns {Pick<import('./addon.js').CommandContext, 'inputs' | 'stops' | 'marks' | 'lost'>}
 */
export function sessionPast(session) {
  const events = session.snapshotEvents()
  const inputs = events.filter(({ type, surfaceOp }) => type === 'user/message' && surfaceOp === 'append')
  const stops = events.filter(
    ({ type, data }) => type === 'turn/end' && data.reason.error?.code === FAILURE_CODE,
  )
  return {
    inputs: { messages: inputs.flatMap(toHistory), commands: [] },
    stops: stops.map(({ time, data }) => [time, data.reason.error.message]),
    marks: [
      ...events.flatMap(({ type, data }) => (type === 'user/message' && loopIdOf(data)) || []),
      ...stops.map(({ time }) => time),
    ],
    lost: [...cutReplies(events), ...hiddenReplies(session, events)].toSorted((a, b) => a.time - b.time),
  }
}

/**
 * @param {SessionEvent | undefined} event
 * @returns {import('./addon.js').HistoryMessage[]}
 */
function toHistory(event) {
  if (!event) return []
  const { type, seq, time } = event
  const message = messageOf(event)
  if (type === 'user/message') return [{ seq, time, input: toInput(message) }]
  if (type === 'assistant/message') return [{ seq, time, reply: toReply(message) }]
  if (type !== 'tool/result') return []
  return [{ seq, time, result: toResult(resultOf(event).content) }]
}

/** @param {readonly SessionEvent[]} events */
function* cutReplies(events) {
  let streamed = nothingStreamed()
  for (const { type, time, data } of events) {
    // Up to log format v1 each chunk is an event. Later ones pack an attempt's deltas into runs.
    const entries = type === 'assistant/chunk' ? [data] : type === 'assistant/attempt' ? data.stream : []
    for (const entry of entries) {
      const { type, text, texts, argumentsDelta, args, reason } = entry.chunk ?? entry
      if (type.startsWith('tool-call-')) streamed.arguments += argumentsDelta ?? args.join('')
      else if (type.startsWith('reasoning-')) streamed.reasoning += text ?? texts.join('')
      else if (type.startsWith('text-')) streamed.text += text ?? texts.join('')
      else if (type === 'finish') {
        const isCut = reason.failure?.code === FAILURE_CODE && Object.values(streamed).some(Boolean)
        if (isCut) yield { time, fate: /** @type {const} */ ('cut'), streamed }
        streamed = nothingStreamed()
      }
    }
    if (type === 'step/end') streamed = nothingStreamed()
  }
}

/**
 * @param {Session} session
 * @param {readonly SessionEvent[]} events
 */
function* hiddenReplies(session, events) {
  const own = events.filter(isOwn)
  const superseded = new Set(own.flatMap(({ sourceEventSeqs = [] }) => sourceEventSeqs))
  for (const event of own.filter(({ seq }) => !superseded.has(seq))) {
    const seqs = hiddenBy(session, event)
    const replies = seqs.flatMap((seq) => toHistory(session.eventAt(seq))).flatMap(({ reply }) => reply ?? [])
    const calls = passagesOf(session, seqs).flatMap(({ exchanges = [] }) => exchanges)
    if (replies.length === 0) continue
    /** @param {'reasoning' | 'text'} part */
    const joined = (part) => replies.flatMap((reply) => reply[part] || []).join('\n')
    const transcript = calls.map((call) => `${call.name} ${call.arguments}\n${call.result}`).join('\n')
    yield {
      time: session.eventAt(seqs[0])?.time ?? 0,
      fate: /** @type {'folded' | 'hidden'} */ (calls.length > 0 ? 'folded' : 'hidden'),
      streamed: { reasoning: joined('reasoning'), text: joined('text'), arguments: transcript },
    }
  }
}
