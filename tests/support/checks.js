/** How a run on a real host must end. */
import assert from 'node:assert/strict'
import { IS_EXHAUSTIVE, NEWEST } from './releases.js'
import { endings, faults, PREFIX } from './seen.js'

/**
 * @typedef {import('./model.js').Request} Request
 * @typedef {import('./process.js').Exit} Exit
 * @typedef {{ stderr: string, outcomes: import('./plugins/driver.js').Outcome[] }} Played
 */

/** @param {{ stderr: string }} exit */
const tail = ({ stderr }) => `standard error ends with:\n${stderr.slice(-2000)}`

/**
 * @param {Exit} exit
 * @param {string} [answer]
 */
export function assertCompleted(exit, answer = 'Done.') {
  assert.deepEqual(faults(exit), [])
  assert.equal(exit.status, 0, tail(exit))
  assert.equal(exit.stdout.trim(), answer)
}

/**
 * As `assertCompleted`, after `Home.ask`.
 * @param {Played} played
 */
export function assertAnswered(played, answer = 'Done.') {
  assert.deepEqual([faults(played), endings(played)], [[], ['completed']], tail(played))
  assert.equal(played.outcomes[0].answer, answer)
}

/**
 * As `assertStopped`, after `Home.ask`.
 * @param {Played} played
 */
export function assertEnded(played) {
  assert.deepEqual([faults(played), endings(played)], [[], ['LOOP_DETECTED']], tail(played))
  assert.ok(played.outcomes[0].turns[0].error?.message.startsWith(PREFIX))
}

/** @param {Exit} exit Of any command. */
export function assertSucceeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr)
}

/** @param {Exit} exit */
export function assertStopped(exit) {
  assert.deepEqual(faults(exit), [])
  assert.equal(exit.status, 1, tail(exit))
  assert.ok(exit.stderr.includes(`dsh: LOOP_DETECTED: ${PREFIX}`), tail(exit))
}

/**
 * Resumes every session that a person started, in a host process that has not had it open, and completes a turn in each.
 * @param {import('./home.js').Home} home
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

/**
 * The same under the newest release, which migrates the logs of an older one.
 * @param {import('./home.js').Home} home
 */
export async function assertUpgrades(home) {
  const isOlder = home.host !== NEWEST
  home.host = NEWEST
  await home.install()
  const requests = await assertReopens(home, { unpacked: !IS_EXHAUSTIVE || isOlder })
  assert.equal(home.sessions()[0].header.version, 4)
  return requests
}
