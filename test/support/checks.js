/** What the tests on real hosts look for, and the loops that several of them play. */
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Home } from './home.js'
import { calling, endless, shell } from './replies.js'

/**
 * @typedef {import('./model.js').Request} Request
 * @typedef {import('./process.js').Exit} Exit
 */

export const PREFIX = '[dsh-unloop]'

export const LOOP = 'OK. Write it. Run it.\n'
/** Ends unlike `LOOP`, so that there is one place where the loop begins. */
export const PLAN = 'The parser drops the last field when a row ends in a comma, so splitRow needs a check:\n'
/** Sound reasoning that turns into a loop and never ends. */
export const RUNAWAY = { reasoning: endless(LOOP, { intro: PLAN }) }
/** A loop that ends by itself, long after a guard would have cut it. */
export const LONG_LOOP = { reasoning: endless(LOOP, { intro: PLAN, cap: 22_000 }), text: 'Done at last.' }

/** A call that always gives the same result and leaves a mark each time it really runs. */
export const MARK = calling(shell('echo x >> marks.txt'))

/** @param {Home} home */
export function marks(home) {
  const file = join(home.workspace, 'marks.txt')
  return existsSync(file) ? readFileSync(file, 'latin1').split('x').length - 1 : 0
}

/**
 * A home that is removed when the test ends.
 * @param {import('node:test').TestContext} t
 * @param {import('./home.js').HomeOptions & { files?: string[] }} [options] `files` are put in the workspace.
 */
export async function homeFor(t, { files = [], ...options } = {}) {
  const home = await Home.create(options)
  t.after(() => home.remove())
  for (const file of files) writeFileSync(join(home.workspace, file), `The contents of ${file}\n`)
  return home
}

/**
 * @param {Request} request
 * @param {import('./protocols.js').Message['role']} role
 */
export const textsOf = ({ messages }, role) => messages.filter((m) => m.role === role).map(({ text }) => text)

/** @param {Request} request */
export const notices = (request) => textsOf(request, 'user').filter((text) => text.startsWith(PREFIX))

/** @param {Request} request */
export const refusals = (request) => textsOf(request, 'tool').filter((text) => text.includes(PREFIX))

/**
 * The text and reasoning of every earlier reply that a request carries.
 * @param {Request} request
 */
export const ownWords = ({ messages }) =>
  messages.flatMap(({ role, text, reasoning }) => (role === 'assistant' ? [reasoning, text] : [])).join('\n')

/**
 * How many replies the model had given when it first saw a notice, or -1.
 * @param {Request[]} requests
 */
export const repliesBeforeNotice = (requests) => requests.findIndex((request) => notices(request).length > 0)

/**
 * The journal as lines of `kind action`.
 * @param {Home} home
 */
export const incidents = (home) => home.journal().map(({ kind, action }) => `${kind} ${action}`)

/**
 * How each turn ended: `completed`, `aborted`, or an error's code.
 * @param {{ outcomes: import('./plugins/driver.js').Outcome[] }} run
 */
export const endings = ({ outcomes }) =>
  outcomes.flatMap(({ turns }) => turns.map((end) => end.error?.code ?? end.kind))

/** @param {Exit} exit */
const tail = ({ stderr }) => `standard error ends with:\n${stderr.slice(-2000)}`

/**
 * The faults that the plugin contained and reported.
 * @param {Exit} exit
 */
export const faults = ({ stderr }) => stderr.match(/\[dsh-unloop\] fault.*/g) ?? []

/**
 * @param {Exit} exit
 * @param {string} [answer]
 */
export function assertCompleted(exit, answer = 'Done.') {
  assert.deepEqual(faults(exit), [])
  assert.equal(exit.status, 0, tail(exit))
  assert.equal(exit.stdout.trim(), answer)
}

/** @param {Exit} exit */
export function assertStopped(exit) {
  assert.deepEqual(faults(exit), [])
  assert.equal(exit.status, 1, tail(exit))
  assert.ok(exit.stderr.includes(`dsh: LOOP_DETECTED: ${PREFIX}`), tail(exit))
}

/**
 * Resumes every session that a person started, in a new host process, and completes a turn in each.
 * @param {Home} home
 * @param {import('./home.js').RunOptions} [options]
 * @returns {Promise<Request[]>} What the model was sent.
 */
export async function assertReopens(home, options) {
  const sessions = home.sessions().filter(({ header }) => !header.parentSession)
  assert.notEqual(sessions.length, 0)
  const steps = sessions.map(({ header }) => ({ resume: header.id, say: 'Are you still there?' }))
  const run = await home.drive(steps, () => 'Still here.', options)
  assert.deepEqual(
    endings(run),
    sessions.map(() => 'completed'),
  )
  assert.deepEqual(faults(run), [])
  return run.requests
}
