/**
 * Gathers the guard's actions, from events that the host logs anyway, into one node of Chat for each loop.
 * The host makes a node for each event, so the first of a loop is shown and the others are hidden.
 */

/**
 * @typedef {import('./types.js').ChatEvent} ChatEvent
 * @typedef {import('./types.js').EventLocation} EventLocation
 *
 * @typedef {object} Act One thing that the guard did.
 * @property {'notice' | 'fold' | 'deny' | 'cut' | 'stop'} action
 * @property {string} [kind] A refusal names none, and neither does a stop by an earlier release.
 * @property {number} [loopId] Only in a message about a loop of this agent's own, and not from the first release.
 *
 * @typedef {Act & {seq: number, time: number, turn?: number, step: number}} PlacedAct
 * @typedef {{act: PlacedAct, acts: LoopActs, isFirst: boolean, recent: LoopActs[]}} NodeState
 */

const REFUSAL = 'Error: [dsh-unloop]'
const CALL_KINDS = new Set(['repeated-call', 'call-cycle', 'stalled-calls'])
const KINDS = [
  ...CALL_KINDS,
  'duplicate-context',
  'dense-output',
  'polluted-history',
  'repeated-output',
  'runaway-stream',
  'stopped-subagent',
  'over-budget',
]
/** Loops of different kinds can overlap. */
const LOOPS_REMEMBERED = 8

/** The acts of one loop. Its first node shows them, and its later nodes add to them. */
export class LoopActs {
  /** @type {Set<() => void>} */
  #listeners = new Set()
  #all

  /** @param {PlacedAct} first */
  constructor(first) {
    this.first = first
    this.#all = [first]
  }

  all = () => this.#all

  /** @param {() => void} listener */
  subscribe = (listener) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /**
   * The host may replay an event, and then replays those after it too.
   * @param {PlacedAct} act
   */
  add(act) {
    this.#all = [...this.#all.filter(({ seq }) => seq < act.seq), act]
    for (const listener of this.#listeners) queueMicrotask(listener)
  }
}

/**
 * @param {ChatEvent} event
 * @returns {Act | undefined}
 */
function actIn({ type, data, surfaceOp }) {
  if (typeof surfaceOp === 'object') {
    const act = type === 'user/message' ? noticeIn(data) : undefined
    // Any other replacement only rewrites what the model sees.
    return act && subjectOf(act) === 'calls' ? { ...act, action: 'fold' } : undefined
  }
  switch (type) {
    case 'user/message':
      return noticeIn(data)
    case 'tool/result':
      // Up to log format 3, the result is the message's first block.
      return refusalIn(data.message.role === 'tool' ? data.message : data.message.content[0])
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return refusalIn(data)
    case 'turn/end': {
      const { code, message = '' } = data.reason.error ?? {}
      return code === 'LOOP_DETECTED' ? { action: 'stop', kind: kindOpening(message) } : undefined
    }
    default:
      return undefined
  }
}

/** @param {import('../host-types.js').Message['source']} source */
export const isOurs = ({ kind, plugin }) => kind === 'plugin:dsh-unloop' || plugin === 'dsh-unloop'

/**
 * A notice's source can take no key of ours, so its summary opens with the kind, and its id holds the loop's.
 * @param {import('../host-types.js').Message} message
 * @returns {Act | undefined}
 */
function noticeIn({ id, source }) {
  const kind = isOurs(source) ? kindOpening(source.summary ?? '') : undefined
  const loopId = Number(id.match(/^unloop:(\d+):/)?.[1]) || undefined
  return kind ? { action: kind === 'runaway-stream' ? 'cut' : 'notice', kind, loopId } : undefined
}

/** @param {string} text A notice's summary, or the message of a stop. */
const kindOpening = (text) => KINDS.find((kind) => text.replace('[dsh-unloop] ', '').startsWith(`${kind}:`))

/**
 * @param {{isError?: boolean, content?: import('../host-types.js').Block[]} | undefined} result
 * @returns {Act | undefined}
 */
function refusalIn(result) {
  return result?.isError && result.content?.[0]?.text?.startsWith(REFUSAL) ? { action: 'deny' } : undefined
}

/**
 * @param {ChatEvent} event
 * @param {EventLocation} location
 * @returns {PlacedAct}
 */
function placedAct(event, { turn, step }) {
  const place = { turn: turn?.turn, step: (step ?? turn?.steps.at(-1))?.step ?? 0 }
  return { .../** @type {Act} */ (actIn(event)), ...place, seq: event.seq, time: event.time }
}

/**
 * A loop of calls may change its kind as it goes on.
 * @param {Act} act
 */
export const subjectOf = ({ action, kind = '' }) =>
  action === 'deny' || CALL_KINDS.has(kind) ? 'calls' : kind

/**
 * The loop that `act` continues. Without a loop's id, its place and its subject have to tell.
 * @param {PlacedAct} act
 * @param {NodeState} previous
 */
function loopOf(act, { act: last, acts, recent }) {
  if (act.kind === 'over-budget') return undefined
  if (act.action === 'stop') {
    const isNext = act.turn === last.turn && act.step - last.step <= 1
    // Only a reply can be stopped without a warning. A stop that names no kind may be for a budget.
    const wasWarned = act.kind && act.kind !== 'runaway-stream'
    const warned = recent.find(
      (loop) => wasWarned && loop.all().some((it) => subjectOf(it) === subjectOf(act)),
    )
    return warned ?? (isNext ? acts : undefined)
  }
  return recent.find((loop) => {
    const loopId = loop.all().find((earlier) => earlier.loopId)?.loopId
    if (act.loopId && loopId) return act.loopId === loopId
    return loop.first.turn === act.turn && subjectOf(loop.first) === subjectOf(act)
  })
}

/** @type {import('./types.js').NodeDefinition<NodeState>} */
export const loopNodes = {
  kind: 'unloop-incident',
  target: 'chat',
  match(event) {
    try {
      return actIn(event) ? { id: String(event.seq), role: 'start' } : null
    } catch {
      // An event of a shape that is new to us costs its row. A throw would cost the whole conversation.
      return null
    }
  },
  start(_, { event, location }, reader) {
    const act = placedAct(event, location)
    const previous = reader.previous(loopNodes.kind)?.state
    const continued = previous && loopOf(act, previous)
    continued?.add(act)
    const acts = continued ?? new LoopActs(act)
    const others = previous?.recent.filter((loop) => loop !== acts) ?? []
    return { act, acts, isFirst: !continued, recent: [acts, ...others].slice(0, LOOPS_REMEMBERED) }
  },
  update: ({ state }) => state,
  buildViewNode({ key, id, state }) {
    if (!state) return null
    const { act, acts, isFirst } = state
    return {
      key,
      id,
      kind: loopNodes.kind,
      target: 'chat',
      // Just before the host's own account of the failure, which is at the same event.
      anchorSeq: act.action === 'stop' ? act.seq - 0.01 : act.seq,
      // What belongs to a turn is folded away with its steps once the turn is over.
      location: { kind: 'session' },
      visibility: isFirst ? 'visible' : 'hidden',
      data: { acts },
    }
  },
}
