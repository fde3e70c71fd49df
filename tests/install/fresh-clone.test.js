/** The repository as it is cloned installs and guards, with no compiler, no flag and no approval. */
import assert from 'node:assert/strict'
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { assertSucceeded } from '../support/checks.js'
import { CHECKOUT, HOSTS, mustRun, npm } from '../support/index.js'
import { tools } from '../support/releases.js'
import { assertGuards, emptyHome, installByPluginManager, linesSaid } from './support/guarding.js'
import { assertCleanPackage, unpacked } from './support/package.js'

delete process.env.DSH_UNLOOP_BUILD

const root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-unloop-')))
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }))

/** A repository of the checkout as it is now, uncommitted changes included. */
async function snapshot(cwd) {
  const listing = ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']
  for (const file of (await mustRun(listing, { cwd: CHECKOUT })).stdout.split('\0')) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(cwd, file))
  }
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false']
  const git = (...args) => mustRun(['git', ...settings.flatMap((pair) => ['-c', pair]), ...args], { cwd })
  await git('init')
  await git('add', '--all')
  await git('commit', '--no-verify', '--message', 'Snapshot')
  return cwd
}

/** Git for Windows converts line ends unless the repository forbids it. */
async function clone(repository, folder) {
  await mustRun(['git', 'clone', '--config', 'core.autocrlf=true', repository, folder])
  return folder
}

/** A PATH with Node, pnpm, git and a shell, and no folder that holds a compiler. */
async function pathWithoutCompilers() {
  const folders = (await tools()).path.split(delimiter)
  const holds = (folder, name) => ['', '.exe'].some((ending) => existsSync(join(folder, name + ending)))
  const clean = folders.filter(
    (folder) => !['cargo', 'rustc', 'cc', 'gcc', 'clang', 'cl'].some((name) => holds(folder, name)),
  )
  const links = join(root, 'bin')
  mkdirSync(links)
  for (const name of ['git', 'sh']) {
    const folder = folders.find((folder) => existsSync(join(folder, name)))
    if (folder) symlinkSync(join(folder, name), join(links, name))
  }
  return [...clean, links].join(delimiter)
}

const repository = await snapshot(join(root, 'repository'))
const url = `git+${pathToFileURL(repository)}`
const TARGETS = { folder: await clone(repository, join(root, 'clone')), 'git URL': url }
const env = { PATH: await pathWithoutCompilers() }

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
