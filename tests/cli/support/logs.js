/** Session logs of our own making, in any format. */
import { LOOP, PLAN } from '../../support/loops.js'

export const START = Date.UTC(2026, 0, 2, 3, 4, 5)
export const RUNAWAY_TEXT = PLAN + LOOP.repeat(400)

const text = (value) => ({ type: 'text', text: value })
const DELTAS = { reasoning: 'reasoning-chunks', text: 'text-chunks', 'tool-call': 'tool-call-chunks' }

function blocksOf({ reasoning, text: said, calls = [] }) {
  return [
    ...(reasoning ? [{ type: 'reasoning', text: reasoning }] : []),
    ...[said ?? []].flat().map(text),
    ...calls.map((call) => ({ type: 'tool-call', ...call })),
  ]
}

/** Three units a delta, which splits surrogate pairs as a real stream may. */
function streamOf(blocks, finish, failure) {
  const runs = blocks.flatMap((block, index) => {
    const [first, ...rest] = (block.text ?? block.arguments).match(/[^]{1,3}/g) ?? ['']
    const isCall = block.type === 'tool-call'
    const delta = { type: `${block.type}-delta`, index, [isCall ? 'argumentsDelta' : 'text']: first }
    return [
      { type: 'chunk', chunk: { type: 'block-start', index, blockType: block.type } },
      { type: 'chunk', chunk: delta },
      { type: DELTAS[block.type], index, dt: [], [isCall ? 'args' : 'texts']: rest },
      { type: 'chunk', chunk: { type: 'block-end', index, block } },
    ]
  })
  return finish
    ? [...runs, { type: 'chunk', chunk: { type: 'finish', reason: { kind: finish, failure } } }]
    : runs
}

export class Log {
  events = []
  /** What each reply from now on records as its usage. */
  usage
  #step = 0

  constructor(version = 4, header = {}) {
    this.version = version
    this.header = { type: 'session', version, id: `session-v${version}`, createdAt: START, ...header }
  }

  /** The `seq` of the latest event. */
  get seq() {
    return this.events.length - 1
  }

  get name() {
    return this.version === 0 ? 'session.jsonl' : `session.v${this.version}.jsonl`
  }

  add(type, data, surfaceOp) {
    const seq = this.events.length
    this.events.push({ type, seq, time: START + seq * 1000, data, surfaceOp })
    return this
  }

  #replace(range) {
    const [start, end] = range
    return { op: 'replace', ...(this.version >= 3 ? { startSeq: start, endSeq: end } : { start, end }) }
  }

  say(said, { source = { kind: 'user' }, replaces } = {}) {
    const message = { id: `message-${this.events.length}`, role: 'user', content: [text(said)], source }
    if (!replaces) this.add('agent/inbox/spliced', { inserted: [message] })
    return this.add('user/message', message, replaces ? this.#replace(replaces) : 'append')
  }

  #chunks(stream, at) {
    for (const { type, ...rest } of stream) {
      this.add(type === 'chunk' ? 'assistant/chunk' : type, { ...at, ...rest })
      if (type === 'chunk') continue
      const { seq, time, ...packed } = this.events.pop()
      this.events.push({ ...packed, seq0: seq, time0: time })
    }
    return this
  }

  /** A reply that is never committed. The next one retries its step. */
  attempt(parts, finish = 'error', failure = undefined) {
    const [at, stream] = [{ turn: 1, step: this.#step + 1 }, streamOf(blocksOf(parts), finish, failure)]
    return this.version < 2 ? this.#chunks(stream, at) : this.add('assistant/attempt', { ...at, stream })
  }

  reply(parts, finish = 'stop') {
    const [at, blocks] = [{ turn: 1, step: ++this.#step }, blocksOf(parts)]
    const stream = streamOf(blocks, finish)
    if (this.version < 2) this.#chunks(stream, at)
    const content = finish === 'max-tokens' ? blocks.filter(({ type }) => type !== 'tool-call') : blocks
    const message = { role: 'assistant', content, source: { kind: 'model' } }
    return this.add(
      'assistant/message',
      { ...at, message, usage: this.usage, ...(this.version >= 2 && { stream }) },
      'append',
    )
  }

  result(callId, said, { isError = false, replaces } = {}) {
    const result = { toolCallId: callId, content: typeof said === 'string' ? [text(said)] : said, isError }
    const body = this.version >= 4 ? result : { content: [{ type: 'tool-result', ...result }] }
    const message = { source: { kind: 'tool', callId }, ...body }
    const at = { turn: 1, step: this.#step }
    return this.add('tool/result', { ...at, message }, replaces ? this.#replace(replaces) : 'append')
  }

  /** One step that makes one call. `args` may be JSON text. */
  call(name, args, said, options) {
    const id = `call-${this.events.length}`
    const call = { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
    this.reply({ calls: [{ id, ...call }] }, 'tool-calls')
    return this.add('tool/call', { turn: 1, step: this.#step, callId: id, ...call }).result(id, said, options)
  }

  /** What the live guard leaves in a log: a notice, a refusal, a cut and a stop. */
  notice(summary) {
    const sender =
      this.version >= 4 ? { kind: 'plugin:dsh-unloop' } : { kind: 'plugin', plugin: 'dsh-unloop' }
    return this.say(`[dsh-unloop] ${summary}`, { source: { ...sender, form: 'notice', summary } })
  }

  refusal(name, args) {
    return this.call(name, args, 'Error: [dsh-unloop] Refused.', { isError: true })
  }

  cut(parts) {
    const summary = 'runaway-stream: the reasoning fell into a loop'
    return this.attempt(parts, 'error', { code: 'LOOP_DETECTED', message: `[dsh-unloop] ${summary}` }).notice(
      summary,
    )
  }

  stop(parts = {}, message = '[dsh-unloop] Stopped this turn.') {
    const error = { code: 'LOOP_DETECTED', message }
    return this.attempt(parts, 'error', error).endTurn({ kind: 'error', error })
  }

  endTurn(reason = { kind: 'completed' }) {
    return this.add('turn/end', { turn: 1, reason })
  }

  /** Each reply from now on costs this many tokens, most of them cached input. */
  costing(tokens) {
    this.usage = { inputTokens: 40, cacheReadTokens: tokens - 100, outputTokens: 60 }
    return this
  }

  times(count, write) {
    for (let round = 0; round < count; round++) write(this, round)
    return this
  }

  /** All that has been written so far becomes what a fork inherited. */
  fork() {
    const inherited = this.version < 2 ? { seedLength: this.events.length } : { isSeeded: true }
    Object.assign(this.header, inherited)
    return this.add('session/end-seed', this.version < 2 ? {} : { inherited: true })
  }

  lines() {
    return [this.header, ...this.events].map((row) => `${JSON.stringify(row)}\n`)
  }

  toString() {
    return this.lines().join('')
  }
}

export const readAgain = (log) => log.call('read', { file_path: 'a.txt' }, 'The contents of a.txt')

/** A session with a repeated call and a runaway reply. */
export const troubled = (version, header) =>
  new Log(version, header)
    .say('Fix the parser')
    .times(6, readAgain)
    .reply({ reasoning: RUNAWAY_TEXT, text: 'Done.' })

const BLOCK_BYTES = 1 << 17

/** Node 20 has no zstd, but a frame may hold blocks that are stored, or that repeat one byte. */
function frameOf(blocks) {
  const encoded = blocks.flatMap(({ bytes, repeats }, index) => {
    const header = Buffer.alloc(3)
    const isLast = index === blocks.length - 1
    header.writeUIntLE(((repeats ?? bytes.length) << 3) | (repeats ? 2 : 0) | Number(isLast), 0, 3)
    return [header, bytes]
  })
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), ...encoded])
}

export function frame(content) {
  const bytes = Buffer.from(content)
  const starts = Array.from({ length: Math.ceil(bytes.length / BLOCK_BYTES) }, (_, n) => n * BLOCK_BYTES)
  return frameOf(starts.map((start) => ({ bytes: bytes.subarray(start, start + BLOCK_BYTES) })))
}

/** A few bytes that decompress to so many mebibytes of one letter. */
export const flood = (mebibytes) =>
  frameOf(Array.from({ length: mebibytes * 8 }, () => ({ bytes: Buffer.from('x'), repeats: BLOCK_BYTES })))
