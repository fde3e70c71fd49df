/**
 * Gathers a reply's deltas, which are two or three units each, into pieces worth a call of the addon.
 * @template Verdict
 */
export class DeltaBatcher {
  #channels
  #batchUnits
  #judge
  #type = ''
  #text = ''

  /**
   * @param {import('./addon-loader.js').Addon} addon
   * @param {(channel: import('./addon.js').StreamChannel, text: string) => Verdict | undefined} judge
   */
  constructor({ StreamChannel, BATCH_UNITS }, judge) {
    this.#channels = new Map([
      ['reasoning-delta', StreamChannel.Reasoning],
      ['text-delta', StreamChannel.Text],
      ['tool-call-delta', StreamChannel.Arguments],
    ])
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
    const [channel, text] = [this.#channels.get(this.#type), this.#text]
    this.#text = ''
    return channel !== undefined && text ? this.#judge(channel, text) : undefined
  }
}
