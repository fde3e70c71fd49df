/** The repository as it is cloned installs and guards, with no compiler, no flag and no approval. */
import assert from 'node:assert/strict'
import { existsSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { assertSucceeded } from '../support/checks.js'
import { HOSTS, mustRun, npm, start } from '../support/index.js'
import { hostEnvironment } from '../support/install.js'
import { clone, commitAll, pathWithoutCompilers, snapshot } from './support/clone.js'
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

for (const host of HOSTS) {
  test(`${host} takes a copy of a clone, upgrades it, and needs the clone no more`, async (t) => {
    const home = await emptyHome(t, { host })
    const cwd = await clone(repository, join(home.root, 'clone'))
    const add = () => home.plugin(['add', `git+${pathToFileURL(cwd)}`], { env })
    assertSucceeded(await add())
    writeFileSync(join(cwd, 'docs', 'news.md'), 'An upgrade.')
    await commitAll(cwd)
    assertSucceeded(await add())
    assert.ok(existsSync(join(home.pluginPath, 'docs', 'news.md')))
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 })

    await assertGuardsByFallback(home)
    const PATH = [env.PATH, join(home.profilePath, 'node_modules', '.bin')].join(delimiter)
    const shell = { cwd: home.path, env: { ...hostEnvironment(home.path), PATH }, shell: true }
    assertSucceeded(await start(['dsh-unloop doctor'], shell).exit)
    const scan = await start(['dsh-unloop scan sessions --json'], shell).exit
    const lines = scan.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    assert.deepEqual([scan.status, scan.stderr, lines.at(-1).summary.sessions], [1, '', 1])
  })

  test(`${host} is guarded by a link to a clone, and doctor mends the link once that has moved`, async (t) => {
    const home = await emptyHome(t, { host })
    const [cwd, moved] = [await clone(repository, join(home.root, 'clone')), join(home.root, 'moved')]
    assertSucceeded(await home.plugin(['add', cwd], { env }))
    await assertGuardsByFallback(home)
    renameSync(cwd, moved)

    const doctor = () =>
      start([process.execPath, 'js/cli.js', 'doctor'], { cwd: moved, env: hostEnvironment(home.path) }).exit
    const { status, stdout, stderr } = await doctor()
    assert.deepEqual([status, stderr], [1, ''])
    assert.match(stdout, /is a link to .*clone, which was moved or deleted/)
    assertSucceeded(await home.plugin(['add', stdout.match(/ add "?(git\+file:[^"\n]+)/)[1]], { env }))
    assertSucceeded(await doctor())
  })
}

for (const [way, target] of Object.entries(TARGETS)) {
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
