import { nothingStreamed } from './messages.js'

/**
 * Gathers a reply's deltas, which are two or three characters each, into pieces worth a call of the addon.
 * @template Verdict
 */
export class DeltaBatcher {
  /** All that has been judged. The host holds the same until the reply is over. */
  streamed = nothingStreamed()
  #channels
  #limits
  #batchUnits
  #judge
  #type = ''
  #text = ''
  #argumentsBefore = 0

  /**
   * @param {import('./addon-loader.js').Addon} addon
   * @param {(channel: import('./addon.js').StreamChannel, text: string) => Verdict | undefined} judge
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

  /** @param {import('./host-types.js').Chunk} chunk */
  takes({ type }) {
    return type === this.#type || this.#channels.has(type)
  }

  /** @param {import('./host-types.js').Chunk} delta */
  add({ type, text, argumentsDelta }) {
    if (type !== this.#type) {
      const verdict = this.flush()
      if (verdict) return verdict
      this.#type = type
    }
    this.#text += text ?? argumentsDelta ?? ''
    return this.#text.length >= this.#batchUnits ? this.flush() : undefined
  }

  /** Judges what has been gathered. */
  flush() {
    const [target, text] = [this.#channels.get(this.#type), this.#text]
    this.#text = ''
    if (!target || !text) return undefined
    this.streamed[target[1]] += text
    this.#batchUnits = Math.min(
      this.#batchUnits + Math.floor(text.length * this.#limits.growth),
      this.#limits.most,
    )
    return this.#judge(target[0], text)
  }

  /** A call is complete. One that streamed no arguments runs with none, and counts towards a flood all the same. */
  endCall() {
    const isEmpty = this.streamed.arguments.length === this.#argumentsBefore
    const verdict = isEmpty ? (this.add({ type: 'tool-call-delta', text: '{}' }) ?? this.flush()) : undefined
    this.#argumentsBefore = this.streamed.arguments.length
    return verdict
  }
}
