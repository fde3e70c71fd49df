/** The ways that really compile. Unoptimised builds and one shared target folder keep them affordable. */
import assert from 'node:assert/strict'
import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { addonName, checksumFile } from '../../js/addon-file.js'
import { assertSucceeded } from '../support/checks.js'
import { CHECKOUT, mustRun, npm } from '../support/index.js'
import { HERE } from './support/binaries.js'
import { assertGuards, emptyHome } from './support/guarding.js'
import { assertCleanPackage, unpacked } from './support/package.js'

const CHEAP_BUILD = {
  CARGO_TARGET_DIR: join(CHECKOUT, '.cache', 'install-target'),
  CARGO_PROFILE_RELEASE_OPT_LEVEL: '0',
  CARGO_PROFILE_RELEASE_LTO: 'off',
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: '16',
  CARGO_PROFILE_RELEASE_INCREMENTAL: 'false',
}
const BUILD_MS = 900_000
const NOT_SOURCE = new Set(['.git', '.cache', 'native', 'node_modules', 'target'])

/** A repository of the checkout as it is now, uncommitted changes included. */
async function repository(home) {
  const cwd = join(home.root, 'repository')
  for (const entry of readdirSync(CHECKOUT).filter((name) => !NOT_SOURCE.has(name))) {
    const filter = (path) => !/[\\/]target$/.test(path)
    cpSync(join(CHECKOUT, entry), join(cwd, entry), { recursive: true, filter })
  }
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false']
  const git = (...args) => mustRun(['git', ...settings.flatMap((pair) => ['-c', pair]), ...args], { cwd })
  await git('init')
  await git('add', '--all')
  await git('commit', '--no-verify', '--message', 'Snapshot')
  return cwd
}

test('a git URL is refused until its build is allowed, and then guards', async (t) => {
  const home = await emptyHome(t)
  const url = `git+${pathToFileURL(await repository(home))}`
  const launch = { env: CHEAP_BUILD, timeoutMs: BUILD_MS }

  const refused = await home.plugin(['add', url], launch)
  assert.notEqual(refused.status, 0)
  assert.match(refused.stdout + refused.stderr, /GIT_DEP_PREPARE_NOT_ALLOWED/)

  assertSucceeded(await home.plugin(['add', url, `--allow-build=dsh-unloop@${url}`], launch))
  await assertGuards(home)
})

test('npm ci and npm pack in a fresh clone give a clean tarball that guards', async (t) => {
  const home = await emptyHome(t)
  const clone = join(home.root, 'fresh clone')
  // Git for Windows converts line ends unless the repository forbids it.
  await mustRun(['git', 'clone', '--config', 'core.autocrlf=true', await repository(home), clone])
  const launch = { cwd: clone, env: { ...process.env, ...CHEAP_BUILD } }

  await npm(['ci', '--no-audit', '--prefer-offline'], launch)
  const { stdout } = await npm(['pack'], launch)

  const tarball = join(clone, stdout.trim().split('\n').at(-1))
  const folder = await unpacked(t, tarball)
  assertCleanPackage(folder, clone)
  assert.deepEqual(readdirSync(join(folder, 'native')).toSorted(), [
    addonName(HERE),
    checksumFile(addonName(HERE)),
  ])
  assert.equal((await mustRun(['git', 'status', '--porcelain'], launch)).stdout, '')
  assertSucceeded(await home.plugin(['add', tarball]))
  await assertGuards(home)
})
