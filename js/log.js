import { describeFault } from './addon-loader.js'

/** The plugin's voice in the host's log, and the wall that keeps its faults from the host. */
export class Log {
  #logger
  /** @type {Set<string>} */
  #reported = new Set()

  /** @param {import('./host-types.js').Context} ctx */
  constructor(ctx) {
    this.#logger = ctx.logger
  }

  /** @param {string} line */
  info(line, { aloud = false } = {}) {
    this.#write('info', line, aloud)
  }

  /**
   * On standard error only. A headless host streams the model's reasoning there, and may be in the middle of a line.
   * @param {string} line
   */
  aloud(line) {
    console.error('\n[dsh-unloop] %s', line)
  }

  /** @param {string} line */
  warn(line) {
    this.#write('warn', line, true)
  }

  /** @param {string} line */
  debug(line) {
    this.#write('debug', line, true)
  }

  /**
   * Runs `work`. If it throws, reports the fault and returns undefined.
   * @template T
   * @param {string} place
   * @param {() => T} work
   * @returns {T | undefined}
   */
  contain(place, work) {
    try {
      return work()
    } catch (error) {
      this.fault(place, error)
      return undefined
    }
  }

  /**
   * Reports a fault, once for each `place`.
   * @param {string} place
   * @param {unknown} error
   */
  fault(place, error) {
    if (this.#reported.has(place)) return
    this.#reported.add(place)
    this.warn(`fault in ${place}; the turn goes on: ${JSON.stringify(describeFault(error))}`)
  }

  /**
   * @param {'info' | 'warn' | 'debug'} level
   * @param {string} line It may quote the model, so it is never the format string.
   * @param {boolean} aloud On standard error too, since the logger prints nothing in a headless run.
   */
  #write(level, line, aloud) {
    const signed = `[dsh-unloop] ${line}`
    if (aloud) console.error('%s', signed)
    try {
      this.#logger[level]('%s', signed)
    } catch {
      // There is nowhere left to report a broken logger.
    }
  }
}
