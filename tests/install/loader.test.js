/** The loader alone, in a process of its own, since a bad library can kill the one that loads it. */
import assert from 'node:assert/strict'
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonPath, checksumFile, platformName, wasmPath } from '../../js/addon-file.js'
import { CHECKOUT, mustRun } from '../support/index.js'
import { folderFor } from '../support/scratch.js'
import { BREAKAGES, HERE, putEveryAddon, WASM_BREAKAGES } from './support/binaries.js'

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

/** A package with all seven native addons and the WebAssembly build. */
function release(t) {
  const folder = folderFor(t)
  for (const entry of ['js', 'wasm', 'package.json']) {
    cpSync(join(CHECKOUT, entry), join(folder, entry), { recursive: true })
  }
  putEveryAddon(join(folder, 'native'))
  writeFileSync(
    join(folder, 'load.js'),
    `import { loadAddon } from './js/addon-loader.js'
     const { addon, ...rest } = loadAddon()
     console.log(JSON.stringify({ density: addon?.density('a\\nb\\nc\\n'.repeat(10), 12), ...rest }))`,
  )
  async function load(DSH_UNLOOP_BUILD = '') {
    const env = { ...process.env, DSH_UNLOOP_BUILD }
    const { stdout, stderr } = await mustRun([process.execPath, join(folder, 'load.js')], { env })
    assert.equal(stderr, '')
    return JSON.parse(stdout)
  }
  return { folder, addon: addonPath(folder), load }
}

const DENSITY = 0.8766666666666667

test("of seven native addons, this machine's is loaded", async (t) => {
  assert.deepEqual(await release(t).load(), { density: DENSITY })
})

test('DSH_UNLOOP_BUILD=wasm passes over an intact native addon', async (t) => {
  const { density, fallback } = await release(t).load('wasm')
  assert.deepEqual([density, fallback.isFault], [DENSITY, false])
  assert.match(fallback.line, /^using the WebAssembly build.+DSH_UNLOOP_BUILD/)
})

test('a checksum file with Windows line ends still fits', async (t) => {
  const { addon, load } = release(t)
  writeFileSync(checksumFile(addon), readFileSync(checksumFile(addon), 'utf8').replaceAll('\n', '\r\n'))
  assert.deepEqual(await load(), { density: DENSITY })
})

for (const [name, { inflict, cause, isNormal = false }] of Object.entries(BREAKAGES)) {
  test(`a native addon that is ${name} gives way to the WebAssembly build, with the cause`, async (t) => {
    const { addon, load } = release(t)
    inflict(addon)
    const { density, fallback } = await load()
    assert.deepEqual([density, fallback.isFault], [DENSITY, !isNormal])
    assert.match(fallback.line, /^using the WebAssembly build.+$/)
    assert.match(fallback.line, cause)
    assert.equal(/To fix it, .+remove dsh-unloop.+install\.md$/.test(fallback.line), !isNormal)
  })
}

for (const [name, { inflict, cause }] of Object.entries(WASM_BREAKAGES)) {
  test(`a WebAssembly build that is ${name} matters only without a native addon`, async (t) => {
    const { folder, addon, load } = release(t)
    inflict(wasmPath(folder))
    assert.deepEqual(await load(), { density: DENSITY })

    rmSync(addon)
    const { density, problem } = await load()
    assert.equal(density, undefined)
    assert.match(problem, /^dsh-unloop is not guarding: it has no native .+ To fix it, .+install\.md$/)
    assert.match(problem, cause)
  })
}

test('a native addon without its checksum is not trusted', async (t) => {
  const { addon, load } = release(t)
  rmSync(checksumFile(addon))
  assert.match((await load()).fallback.line, /does not load .*\.crc32/)
})

test('a checkout is told to build again, or to restore what it has lost', async (t) => {
  const { folder, addon, load } = release(t)
  writeFileSync(join(folder, 'Cargo.toml'), '')
  BREAKAGES.truncated.inflict(addon)
  assert.match((await load()).fallback.line, /run "npm run setup"/)
  WASM_BREAKAGES.missing.inflict(wasmPath(folder))
  assert.ok((await load()).problem.includes(`run "git restore wasm" in ${folder}`))
})
