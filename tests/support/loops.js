/** The loops that several tests play. */
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { calling, endless, shell } from './replies.js'

export const LOOP = 'OK. Write it. Run it.\n'
export const PLAN = 'The parser drops the last field when a row ends in a comma, so splitRow needs a check.\n'
/** Sound reasoning that turns into a loop and never ends. */
export const RUNAWAY = { reasoning: endless(LOOP, { intro: PLAN }) }
/** A loop that ends by itself, long after a guard would have cut it. */
export const LONG_LOOP = { reasoning: endless(LOOP, { intro: PLAN, cap: 22_000 }), text: 'Done at last.' }

/**
 * Sentences in which no word comes twice, different for each `seed`.
 * @param {number} seed
 * @param {number} sentences
 */
export function prose(seed, sentences) {
  /** @param {number} at */
  const word = (at) =>
    [...createHash('sha1').update(`${seed} ${at}`).digest().subarray(0, 6)]
      .map((byte) => String.fromCharCode(97 + (byte % 26)))
      .join('')
  /** @param {number} first */
  const sentence = (first) => Array.from({ length: 9 }, (_, at) => word(first + at)).join(' ')
  return Array.from({ length: sentences }, (_, at) => `Then ${sentence(at * 9)}. `).join('')
}

/** A call that always gives the same result and leaves a mark each time it really runs. */
export const MARK = calling(shell('echo x >> marks.txt'))

/** @param {import('./home.js').Home} home */
export function marks(home) {
  const file = join(home.workspace, 'marks.txt')
  return existsSync(file) ? readFileSync(file, 'latin1').split('x').length - 1 : 0
}
