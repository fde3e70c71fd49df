/** The loader alone, in a process of its own, since a bad library can kill the one that loads it. */
import assert from 'node:assert/strict'
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonPath, checksum, checksumFile, platformName } from '../../js/addon-file.js'
import { CHECKOUT, mustRun } from '../support/index.js'
import { folderFor } from '../support/scratch.js'
import { BREAKAGES, HERE, putEveryAddon } from './support/binaries.js'

const mapped = (...files) =>
  files.map((file) => `7f1c2a000000-7f1c2a028000 r--p 00000000 fe:00 1234    ${file}\n`).join('')

const MACHINES = [
  ['Windows', 'win32', 'x64', undefined, 'win32-x64-msvc'],
  ['an Apple silicon Mac', 'darwin', 'arm64', undefined, 'darwin-arm64'],
  ['an Intel Mac', 'darwin', 'x64', undefined, 'darwin-x64'],
  ['Debian', 'linux', 'x64', mapped('/usr/lib/x86_64-linux-gnu/libc.so.6'), 'linux-x64-gnu'],
  ['RHEL 8', 'linux', 'arm64', mapped('/usr/lib64/libc-2.28.so'), 'linux-arm64-gnu'],
  ['Alpine', 'linux', 'x64', mapped('/lib/ld-musl-x86_64.so.1', '[stack]'), 'linux-x64-musl'],
  ['Alpine on Arm', 'linux', 'arm64', mapped('/lib/ld-musl-aarch64.so.1'), 'linux-arm64-musl'],
  ['Void', 'linux', 'x64', mapped('/usr/lib/libc.so', '[stack]'), 'linux-x64-musl'],
  ['a just upgraded musl', 'linux', 'x64', mapped('/usr/lib/libc.so (deleted)'), 'linux-x64-musl'],
  ['a user called musl', 'linux', 'x64', mapped('/home/musl/node', '/lib/libc.so.6'), 'linux-x64-gnu'],
  ['Linux without /proc', 'linux', 'x64', '', 'linux-x64-gnu'],
]

for (const [machine, platform, arch, mappings, expected] of MACHINES) {
  test(`${machine} gets the addon for ${expected}`, () => {
    const read = () => mappings ?? assert.fail('only Linux has a choice of C library')
    assert.equal(platformName({ platform, arch }, read), expected)
  })
}

test("the C library is the one that Node's slow report names", { skip: process.platform !== 'linux' }, () => {
  const { glibcVersionRuntime } = process.report.getReport().header
  assert.equal(HERE, `linux-${process.arch}-${glibcVersionRuntime ? 'gnu' : 'musl'}`)
})

/** A package with all seven addons. */
function release(t) {
  const folder = folderFor(t)
  for (const entry of ['js', 'package.json']) {
    cpSync(join(CHECKOUT, entry), join(folder, entry), { recursive: true })
  }
  putEveryAddon(join(folder, 'native'))
  writeFileSync(
    join(folder, 'load.js'),
    `import { loadAddon } from './js/addon-loader.js'
     const { addon, problem } = loadAddon()
     console.log(JSON.stringify({ code: addon?.FAILURE_CODE, problem }))`,
  )
  const load = async () => JSON.parse((await mustRun([process.execPath, join(folder, 'load.js')])).stdout)
  return { folder, addon: addonPath(folder), load }
}

test("of seven addons, this machine's is loaded", async (t) => {
  assert.deepEqual(await release(t).load(), { code: 'LOOP_DETECTED' })
})

test('a checksum with a Windows line end still fits', async (t) => {
  const { addon, load } = release(t)
  writeFileSync(checksumFile(addon), `${checksum(addon)}\r\n`)
  assert.deepEqual(await load(), { code: 'LOOP_DETECTED' })
})

for (const [name, { inflict, cause }] of Object.entries(BREAKAGES)) {
  test(`an addon that is ${name} gives one line with the cause and the remedy`, async (t) => {
    const { addon, load } = release(t)
    inflict(addon)
    const { code, problem } = await load()
    assert.equal(code, undefined)
    assert.match(problem, /^dsh-unloop is not guarding: .+ To mend it, .+remove dsh-unloop.+install\.md$/)
    assert.match(problem, cause)
  })
}

test('an addon without its checksum is not trusted', async (t) => {
  const { addon, load } = release(t)
  rmSync(checksumFile(addon))
  assert.match((await load()).problem, /not guarding: .*\.crc32/)
})

test('a checkout that was never built is told to build', async (t) => {
  const { folder, load } = release(t)
  rmSync(join(folder, 'native'), { recursive: true })
  writeFileSync(join(folder, 'Cargo.toml'), '')
  assert.ok((await load()).problem.includes(`run "npm ci" in ${folder}`))
})
