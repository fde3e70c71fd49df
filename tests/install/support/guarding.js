/** Whether a home is guarded shows only in what a real run does with a runaway reply. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { assertSucceeded } from '../../support/checks.js'
import { calling, installEnvironment, testPlugin } from '../../support/index.js'
import { LONG_LOOP } from '../../support/loops.js'
import { homeFor } from '../../support/scratch.js'

/** A home without the plugin. */
export const emptyHome = (t, options) => homeFor(t, { guarded: false, ...options })

/** Has the agent install `target` through the service that the Plugins page uses too. */
export async function installByPluginManager(home, target, env) {
  const install = { name: 'plugin_manager', arguments: { action: 'install_bundle', target } }
  const run = await home.run('Install it', [calling(install), 'Installed.'], {
    unpacked: false,
    patch: [{ id: 'tool-plugin-manager', disabled: false }],
    env: { ...(await installEnvironment(home.path)), ...env },
  })
  assertSucceeded(run)
  assert.match(run.requests[1].messages.at(-1).text, /"application":"(applied|restart-required)"/)
}

/** In the release's executable, which finds and loads a plugin in its own way. */
const runAway = (home, options) =>
  home.run('Fix it', [LONG_LOOP, 'Recovered.'], { unpacked: false, ...options })

export async function assertGuards(home, options) {
  const run = await runAway(home, options)
  assertSucceeded(run)
  assert.equal(run.stdout.trim(), 'Recovered.')
  assert.match(run.requests[1].messages.at(-1).text, /\[dsh-unloop\]/)
  assert.doesNotMatch(run.stderr, /not guarding/)
  return run
}

/** Runs one of these assertions, and returns the lines that match `pattern` on standard error and in the host's log. */
export async function linesSaid(assertion, home, pattern) {
  const file = join(home.root, 'host.log')
  const { stderr } = await assertion(home, { patch: [testPlugin('log-copy', { file })] })
  const matching = (text) => text.split('\n').filter((line) => pattern.test(line))
  return { aloud: matching(stderr), logged: matching(readFileSync(file, 'utf8')) }
}

export async function assertRunsUnguarded(home, options) {
  const run = await runAway(home, options)
  assertSucceeded(run)
  assert.equal(run.stdout.trim(), LONG_LOOP.text)
  return run
}
