import { nothingStreamed } from './messages.js'

/**
 * Gathers a reply's deltas, which are two or three characters each, into pieces worth a call of the addon.
 * @template Verdict
 */
export class DeltaBatcher {
  #prose = nothingStreamed()
  /** @type {Map<number, string>} Each call's arguments, by its index. */
  #calls = new Map()
  #channels
  #limits
  #batchUnits
  #judge
  #type = ''
  #text = ''
  #index = 0

  /**
   * @param {import('./addon-loader.js').Addon} addon
   * @param {(channel: import('./addon.js').StreamChannel, text: string, call?: number, isLast?: boolean) => Verdict | undefined} judge
   */
  constructor({ StreamChannel, BATCH_UNITS, BATCH_GROWTH, MOST_BATCH_UNITS }, judge) {
    /** @type {[string, [import('./addon.js').StreamChannel, keyof import('./addon.js').StreamedReply]][]} */
    const channels = [
      ['reasoning-delta', [StreamChannel.Reasoning, 'reasoning']],
      ['text-delta', [StreamChannel.Text, 'text']],
      ['tool-call-delta', [StreamChannel.Arguments, 'arguments']],
    ]
    this.#channels = new Map(channels)
    this.#limits = { growth: BATCH_GROWTH, most: MOST_BATCH_UNITS }
    this.#batchUnits = BATCH_UNITS
    this.#judge = judge
  }

  /** All that has been judged. The host holds the same until the reply is over. */
  get streamed() {
    return { ...this.#prose, arguments: [...this.#calls.values()].join('') }
  }

  /** @param {import('./host-types.js').Chunk} chunk */
  takes({ type }) {
    return type === this.#type || this.#channels.has(type)
  }

  /** @param {import('./host-types.js').Chunk} delta */
  add({ type, text, argumentsDelta, index = 0 }) {
    if (type !== this.#type || index !== this.#index) {
      const verdict = this.flush()
      if (verdict) return verdict
      this.#type = type
      this.#index = index
    }
    this.#text += text ?? argumentsDelta ?? ''
    return this.#text.length >= this.#batchUnits ? this.flush() : undefined
  }

  /**
   * Judges what has been gathered.
   * @param {boolean} [endsCall]
   */
  flush(endsCall) {
    const target = this.#channels.get(this.#type)
    const text = this.#text
    this.#text = ''
    if (!target) return undefined
    this.#batchUnits = Math.min(
      this.#batchUnits + Math.floor(text.length * this.#limits.growth),
      this.#limits.most,
    )
    if (target[1] === 'arguments') {
      this.#calls.set(this.#index, (this.#calls.get(this.#index) ?? '') + text)
      return this.#judge(target[0], text, this.#index, endsCall)
    }
    this.#prose[target[1]] += text
    return text ? this.#judge(target[0], text) : undefined
  }

  /**
   * Takes a chunk that is no delta. A call counts from its start to its end, even if it streams no arguments.
   * @param {import('./host-types.js').Chunk} chunk
   */
  mark({ index, blockType, block }) {
    if ((blockType ?? block?.type) !== 'tool-call') return this.flush()
    return this.add({ type: 'tool-call-delta', index }) ?? this.flush(block !== undefined)
  }
}
