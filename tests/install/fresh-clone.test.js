/** The repository as it is cloned installs and guards, with no compiler, no flag and no approval. */
import assert from 'node:assert/strict'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { assertSucceeded } from '../support/checks.js'
import { HOSTS, mustRun, npm } from '../support/index.js'
import { clone, pathWithoutCompilers, snapshot } from './support/clone.js'
import { assertGuards, emptyHome, installByPluginManager, linesSaid } from './support/guarding.js'
import { assertCleanPackage, unpacked } from './support/package.js'

delete process.env.DSH_UNLOOP_BUILD

const root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-unloop-')))
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }))

const repository = await snapshot(join(root, 'repository'))
const url = `git+${pathToFileURL(repository)}`
const TARGETS = { folder: await clone(repository, join(root, 'clone')), 'git URL': url }
const env = { PATH: await pathWithoutCompilers(join(root, 'bin')) }

async function assertGuardsByFallback(home) {
  const { aloud, logged } = await linesSaid(assertGuards, home, /WebAssembly/)
  assert.deepEqual([logged.length, aloud], [1, []])
  assert.equal(home.journal()[0].kind, 'runaway-stream')
}

for (const [way, target] of Object.entries(TARGETS)) {
  for (const host of HOSTS) {
    test(`${host} is guarded after dsh plugin add with the ${way}`, async (t) => {
      const home = await emptyHome(t, { host })
      assertSucceeded(await home.plugin(['add', target], { env }))
      await assertGuardsByFallback(home)
    })
  }

  test(`the newest host is guarded after its plugin manager has installed the ${way}`, async (t) => {
    const home = await emptyHome(t)
    await installByPluginManager(home, target, env)
    await assertGuardsByFallback(home)
  })
}

test('a git URL still installs with the flag that version 0.1.0 needed', async (t) => {
  const home = await emptyHome(t)
  assertSucceeded(await home.plugin(['add', url, `--allow-build=dsh-unloop@${url}`], { env }))
  await assertGuards(home)
})

test('npm ci and npm pack give a clean tarball that guards', async (t) => {
  const home = await emptyHome(t)
  const cwd = await clone(repository, join(home.root, 'fresh clone'))

  await npm(['ci', '--no-audit', '--prefer-offline'], { cwd })
  const { stdout } = await npm(['pack'], { cwd })

  const tarball = join(cwd, stdout.trim().split('\n').at(-1))
  assertCleanPackage(await unpacked(t, tarball), cwd)
  assert.equal((await mustRun(['git', 'status', '--porcelain'], { cwd })).stdout, '')
  assertSucceeded(await home.plugin(['add', tarball], { env }))
  await assertGuardsByFallback(home)
})
