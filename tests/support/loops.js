/** The loops that several tests play. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { calling, endless, shell } from './replies.js'

export const LOOP = 'OK. Write it. Run it.\n'
export const PLAN = 'The parser drops the last field when a row ends in a comma, so splitRow needs a check.\n'
/** Sound reasoning that turns into a loop and never ends. */
export const RUNAWAY = { reasoning: endless(LOOP, { intro: PLAN }) }
/** A loop that ends by itself, long after a guard would have cut it. */
export const LONG_LOOP = { reasoning: endless(LOOP, { intro: PLAN, cap: 22_000 }), text: 'Done at last.' }

/** A call that always gives the same result and leaves a mark each time it really runs. */
export const MARK = calling(shell('echo x >> marks.txt'))

/** @param {import('./home.js').Home} home */
export function marks(home) {
  const file = join(home.workspace, 'marks.txt')
  return existsSync(file) ? readFileSync(file, 'latin1').split('x').length - 1 : 0
}
