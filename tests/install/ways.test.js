/** Each way of installing a built checkout, or its tarball, ends in a guarded profile. */
import assert from 'node:assert/strict'
import { copyFileSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { assertSucceeded } from '../support/checks.js'
import { CHECKOUT, SAMPLE_HOSTS, installEnvironment, mustRun, tarball } from '../support/index.js'
import { assemble, putEveryAddon } from './support/binaries.js'
import { assertGuards, assertRunsUnguarded, emptyHome, installByPluginManager } from './support/guarding.js'

/** A compiler that is called fails. */
const NO_COMPILER = { env: { CARGO: 'no-such-cargo', RUSTC: 'no-such-rustc' } }

for (const host of SAMPLE_HOSTS) {
  test(`${host} is guarded by a tarball, named relative to the working folder`, async (t) => {
    const home = await emptyHome(t, { host })
    copyFileSync(await tarball(), join(home.workspace, basename(await tarball())))
    assertSucceeded(await home.plugin(['add', `./${basename(await tarball())}`], NO_COMPILER))
    await assertGuards(home)
  })

  test(`${host} is guarded by a linked checkout`, async (t) => {
    const home = await emptyHome(t, { host })
    assertSucceeded(await home.plugin(['add', 'link:.'], { ...NO_COMPILER, cwd: CHECKOUT }))
    await assertGuards(home)
  })

  test(`${host} is guarded by plain pnpm add, once the bundles list names the plugin`, async (t) => {
    const home = await emptyHome(t, { host })
    await assertRunsUnguarded(home)
    const env = await installEnvironment(home.path)
    await mustRun([`pnpm add "${await tarball()}"`], { cwd: home.profilePath, env, shell: true })
    await assertRunsUnguarded(home)

    home.editManifest((manifest) => manifest.dsh.profile.bundles.push('dsh-unloop'))

    await assertGuards(home)
  })
}

test("the newest host is guarded after its own plugin_manager's install_bundle", async (t) => {
  const home = await emptyHome(t)
  await installByPluginManager(home, await tarball())
  await assertGuards(home)
})

test('an assembled release upgrades an install and keeps its config', async (t) => {
  const home = await emptyHome(t)
  assertSucceeded(await home.plugin(['add', await tarball()]))
  await home.configure({ mode: 'observe' })
  putEveryAddon(join(home.root, 'binaries'))
  const assembled = await assemble(join(home.root, 'binaries'), join(home.root, 'new release 新'))
  assertSucceeded(assembled)

  assertSucceeded(await home.plugin(['add', assembled.stdout.trim()], NO_COMPILER))

  const installed = join(home.pluginPath, 'package.json')
  assert.equal(JSON.parse(readFileSync(installed, 'utf8')).scripts, undefined)
  await assertRunsUnguarded(home)
  assert.equal(home.journal()[0].kind, 'runaway-stream')
  await home.configure({ mode: 'remind' })
  await assertGuards(home)
})
