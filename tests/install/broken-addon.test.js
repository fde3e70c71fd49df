/**
 * Up to 0.1.5 a throw at load stops the whole profile, and from 0.2.1 it goes almost unnoticed.
 * loader.test.js has every kind of damage; these are the three outcomes, on real hosts.
 */
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { addonPath, wasmPath } from '../../js/addon-file.js'
import { cli } from '../cli/support/run.js'
import { assertSucceeded } from '../support/checks.js'
import { MIDDLE, NEWEST, tarball } from '../support/index.js'
import { homeFor } from '../support/scratch.js'
import { faults } from '../support/seen.js'
import { BREAKAGES, WASM_BREAKAGES } from './support/binaries.js'
import { assertGuards, assertRunsUnguarded, emptyHome, linesSaid } from './support/guarding.js'

// These tests are about the loader's own choice.
delete process.env.DSH_UNLOOP_BUILD

for (const host of [MIDDLE, NEWEST]) {
  for (const name of ['packed on another platform', 'truncated', 'renamed from another platform']) {
    test(`${host} is guarded, and says once how, when the native addon is ${name}`, async (t) => {
      const { inflict, cause, isNormal } = BREAKAGES[name]
      const home = await homeFor(t, { host })
      inflict(addonPath(home.pluginPath))

      const { aloud, logged } = await linesSaid(assertGuards, home, /WebAssembly/)

      assert.deepEqual([logged.length, aloud.length], [1, isNormal ? 0 : 1])
      assert.match(logged[0], cause)
      const { status, stdout } = await cli(home.path, ['doctor'])
      assert.equal(status, 0, stdout)
      assert.match(stdout, new RegExp(`note .*WebAssembly build.*${cause.source}`))
    })
  }

  test(`${host} runs on and warns once when neither build loads`, async (t) => {
    const home = await homeFor(t, { host, config: { mode: 'deny' } })
    BREAKAGES.truncated.inflict(addonPath(home.pluginPath))
    WASM_BREAKAGES['changed in one byte'].inflict(wasmPath(home.pluginPath))

    const { aloud, logged } = await linesSaid(assertRunsUnguarded, home, /is not guarding/)

    assert.equal(aloud.length, 1)
    assert.match(aloud[0], /native addon .+ is damaged.+WebAssembly build is damaged.+To fix it, /)
    assert.deepEqual(logged, [`warn: ${aloud[0]}`])
  })
}

test('a panic in the WebAssembly build costs no turn, and its report says where it happened', async (t) => {
  const home = await homeFor(t)
  BREAKAGES.missing.inflict(addonPath(home.pluginPath))
  const panicIn = (name) => ({ env: { DSH_UNLOOP_INJECT_PANIC: name } })

  const runs = {
    stream: await assertRunsUnguarded(home, panicIn('stream')),
    reply: await assertGuards(home, panicIn('reply')),
  }

  for (const [name, run] of Object.entries(runs)) {
    assert.equal(faults(run).length, 1, run.stderr)
    assert.match(
      faults(run)[0],
      new RegExp(String.raw`injected into ${name} \(at binding/src/[\w/]+\.rs:\d+`),
    )
  }
})

test('the remedy in the warning brings a truncated native addon back', async (t) => {
  const home = await emptyHome(t)
  assertSucceeded(await home.plugin(['add', await tarball()]))
  BREAKAGES.truncated.inflict(addonPath(home.pluginPath))

  assertSucceeded(await home.plugin(['remove', 'dsh-unloop']))
  assertSucceeded(await home.plugin(['add', await tarball()]))

  assert.deepEqual(await linesSaid(assertGuards, home, /WebAssembly/), { aloud: [], logged: [] })
})
