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
 * @property {boolean} [outOfTokens] The reply ends at the output limit.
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

/** @param {string} file */
export const read = (file) => ({ name: 'read', arguments: { file_path: file } })

/**
 * @param {string} file
 * @param {string} [content]
 */
export const write = (file, content = `The contents of ${file}\n`) => ({
  name: 'write',
  arguments: { file_path: file, content },
})

/**
 * A script for several agents: each session follows the list that stands under its first message.
 * @param {Record<string, Reply[]>} lists
 * @returns {import('./model.js').Script}
 */
export function byPrompt(lists) {
  /** @type {Map<string, Reply[]>} */
  const remaining = new Map()
  return ({ session, messages }) => {
    const prompt = messages.find(({ role }) => role === 'user')?.text ?? ''
    if (!remaining.has(session)) remaining.set(session, [...(lists[prompt] ?? [])])
    return (
      remaining.get(session)?.shift() ?? { status: 400, text: `the script has no more replies to ${prompt}` }
    )
  }
}
