/** Whether a home is guarded shows only in what a real run does with a runaway reply. */
import assert from 'node:assert/strict'
import { endless, Home } from '../../support/index.js'

const LOOP = 'Wait, let me check that again. '

/** A home without the plugin, removed when the test ends. */
export async function emptyHome(t, options) {
  const home = await Home.create({ guarded: false, ...options })
  t.after(() => home.remove())
  return home
}

export function assertSucceeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr)
}

const runAway = (home, options) =>
  home.run(
    'Fix it',
    [{ reasoning: endless(LOOP, { cap: 30_000 }), text: 'Never cut.' }, 'Recovered.'],
    options,
  )

export async function assertGuards(home) {
  const run = await runAway(home)
  assertSucceeded(run)
  assert.equal(run.stdout.trim(), 'Recovered.')
  assert.match(run.requests[1].messages.at(-1).text, /\[dsh-unloop\]/)
  assert.doesNotMatch(run.stderr, /not guarding/)
}

export async function assertRunsUnguarded(home, options) {
  const run = await runAway(home, options)
  assertSucceeded(run)
  assert.equal(run.stdout.trim(), 'Never cut.')
  return run
}
