/**
 * @typedef {import('./host-types.js').Chunk} Chunk
 * @typedef {IteratorResult<Chunk, unknown>} Result
 */

/**
 * Passes a reply on as it comes, until the batcher's judge returns the chunks to end it with. It is written
 * out as an iterator because, at three characters a delta, an async generator costs more than the detector.
 * @implements {AsyncIterableIterator<Chunk>}
 */
export class GuardedReply {
  #source
  #batcher
  #signal
  #isAborted = false
  /** @type {Chunk[] | undefined} */
  #ending

  /**
   * @param {AsyncIterable<Chunk>} chunks
   * @param {import('./delta-batcher.js').DeltaBatcher<Chunk[]>} batcher
   * @param {AbortSignal} [signal]
   */
  constructor(chunks, batcher, signal) {
    this.#signal = signal
    this.#source = chunks[Symbol.asyncIterator]()
    this.#batcher = batcher
  }

  [Symbol.asyncIterator]() {
    return this
  }

  /** @returns {Promise<Result>} */
  next() {
    return this.#ending ? this.#end() : this.#source.next().then(this.#judge)
  }

  /** @returns {Promise<Result>} */
  async return() {
    this.#ending = []
    await this.#source.return?.()
    return { done: true, value: undefined }
  }

  /** @type {(result: Result) => Result | Promise<Result>} */
  #judge = (result) => {
    const batcher = this.#batcher
    if (!result.done && batcher.takes(result.value)) {
      const ending = batcher.add(result.value)
      if (ending) this.#ending = ending
      return result
    }
    // After the person has pressed Stop there is nothing left to cut.
    this.#isAborted ||= this.#signal?.aborted || (!result.done && result.value.reason?.kind === 'aborted')
    // Anything but a delta could complete the reply, so it waits for the verdict on what came before.
    if (!this.#isAborted) this.#ending = result.done ? batcher.flush() : batcher.mark(result.value)
    return this.#ending ? this.#end() : result
  }

  /**
   * Leaving the source closes the connection to the model.
   * @returns {Promise<Result>}
   */
  async #end() {
    await this.#source.return?.()
    const value = this.#ending?.shift()
    return value ? { done: false, value } : { done: true, value: undefined }
  }
}
