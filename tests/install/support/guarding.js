/** Whether a home is guarded shows only in what a real run does with a runaway reply. */
import assert from 'node:assert/strict'
import { assertSucceeded } from '../../support/checks.js'
import { LONG_LOOP } from '../../support/loops.js'
import { homeFor } from '../../support/scratch.js'

/** A home without the plugin. */
export const emptyHome = (t, options) => homeFor(t, { guarded: false, ...options })

const runAway = (home, options) => home.run('Fix it', [LONG_LOOP, 'Recovered.'], options)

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
  assert.equal(run.stdout.trim(), LONG_LOOP.text)
  return run
}
