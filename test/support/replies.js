/** What a scripted model can say. */

/**
 * @typedef {string | Iterable<string | { pauseMs: number }>} Text Streamed piece by piece.
 * @typedef {{ name: string, arguments?: object, raw?: Text }} Call `raw` stands for the arguments' JSON, valid or not.
 *
 * @typedef {object} Parts
 * @property {Text} [reasoning]
 * @property {Text} [text]
 * @property {Call[]} [calls]
 * @property {number} [status] Answer with this HTTP error instead.
 * @property {'disconnect' | 'hang'} [breakOff] What happens in place of closing the last block.
 *
 * @typedef {string | Parts} Reply A string is plain text.
 */

/**
 * `intro`, then `unit` over and over until the client leaves or `cap` units are out.
 * @param {string} unit
 * @param {{ intro?: string, cap?: number }} [options] The default cap is more than the sockets can buffer.
 * @returns {Iterable<string>}
 */
export function endless(unit, { intro = '', cap = 1_000_000 } = {}) {
  return {
    *[Symbol.iterator]() {
      yield intro
      for (let sent = intro.length; sent < cap; sent += unit.length) yield unit
    },
  }
}

export const SHELL_TOOL = process.platform === 'win32' ? 'pwsh' : 'bash'

/**
 * @param {string} command Keep to what bash and PowerShell share.
 * @returns {Call}
 */
export const shell = (command) => ({ name: SHELL_TOOL, arguments: { command, description: 'Run a command' } })

/**
 * A reply that only makes calls.
 * @param {Call[]} calls
 * @returns {Parts}
 */
export const calling = (...calls) => ({ calls })

/**
 * @template T
 * @param {number} count
 * @param {T[]} replies
 * @returns {T[]} The replies in turn, `count` times over.
 */
export const times = (count, ...replies) => Array.from({ length: count }, () => replies).flat()
