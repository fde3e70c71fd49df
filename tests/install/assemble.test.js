import assert from 'node:assert/strict'
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonName, checksumFile, wasmPath } from '../../js/addon-file.js'
import { platformOf } from '../../scripts/binary-format.js'
import { folderFor } from '../support/scratch.js'
import { assemble, headerOnly, HERE, PLATFORMS, putAddon, realAddon } from './support/binaries.js'
import { assertCleanPackage, unpacked } from './support/package.js'

function workspace(t) {
  const root = folderFor(t)
  const binaries = join(root, 'binaries')
  const addon = (platform) => join(binaries, addonName(platform))
  for (const platform of PLATFORMS) putAddon(addon(platform), headerOnly(platform))
  return { binaries, addon, output: join(root, 'output') }
}

const padded = (platform, size) => Buffer.concat([headerOnly(platform)], size)

async function refusals(binaries, output) {
  const { status, stderr } = await assemble(binaries, output, [])
  assert.equal(status, 1, stderr)
  assert.ok(!existsSync(output))
  return stderr.split('\n').flatMap((line) => line.match(/^ {2}dsh-unloop\.(.*)/)?.[1] ?? [])
}

test('the real addon is recognised by its bytes', () => {
  assert.equal(platformOf(realAddon()), HERE)
})

test('the release holds seven native addons, unchanged, the WebAssembly build and no script', async (t) => {
  const { binaries, addon, output } = workspace(t)
  putAddon(addon('darwin-x64'), padded('darwin-x64', 4_999_999))
  const seven = readdirSync(binaries).toSorted()
  putAddon(addon('freebsd-x64'), Buffer.from('left over'))

  const { status, stdout, stderr } = await assemble(binaries, output, ['--repository', 'file:///repository'])

  assert.equal(status, 0, stderr)
  const folder = await unpacked(t, stdout.trim())
  assertCleanPackage(folder)
  assert.deepEqual(readdirSync(join(folder, 'native')).toSorted(), seven)
  for (const file of seven) {
    assert.ok(readFileSync(join(folder, 'native', file)).equals(readFileSync(join(binaries, file))), file)
  }
  assert.ok(readFileSync(wasmPath(folder)).equals(readFileSync(wasmPath())))
  const { scripts, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  assert.deepEqual([scripts, repository], [undefined, { type: 'git', url: 'git+file:///repository.git' }])
})

test('one missing addon is enough to refuse', async (t) => {
  const { binaries, addon, output } = workspace(t)
  rmSync(addon('darwin-arm64'))
  assert.deepEqual(await refusals(binaries, output), ['darwin-arm64.node is missing'])
})

test('addons under the wrong name are refused', async (t) => {
  const { binaries, addon, output } = workspace(t)
  putAddon(addon('win32-x64-msvc'), headerOnly('darwin-x64'))
  putAddon(addon('darwin-arm64'), headerOnly('win32-x64-msvc'))
  putAddon(addon('darwin-x64'), headerOnly('darwin-arm64'))
  putAddon(addon('linux-x64-gnu'), headerOnly('linux-arm64-gnu'))
  putAddon(addon('linux-arm64-gnu'), Buffer.alloc(0))
  putAddon(addon('linux-x64-musl'), headerOnly('linux-x64-gnu'))
  putAddon(addon('linux-arm64-musl'), Buffer.from('<html>Not found</html>'.repeat(9)))
  assert.deepEqual(await refusals(binaries, output), [
    'win32-x64-msvc.node was built for darwin-x64',
    'darwin-arm64.node was built for win32-x64-msvc',
    'darwin-x64.node was built for darwin-arm64',
    'linux-x64-gnu.node was built for linux-arm64-gnu',
    'linux-arm64-gnu.node is not a library',
    'linux-x64-musl.node was built for linux-x64-gnu',
    'linux-arm64-musl.node is not a library',
  ])
})

test('addons that are too large, damaged, outdated or too demanding are refused', async (t) => {
  const { binaries, addon, output } = workspace(t)
  putAddon(addon('win32-x64-msvc'), headerOnly('win32-x64-msvc', 'VCRUNTIME140.dll'))
  putAddon(addon('darwin-arm64'), padded('darwin-arm64', 5_000_000))
  appendFileSync(addon('darwin-x64'), 'more')
  putAddon(addon('linux-x64-gnu'), headerOnly('linux-x64-gnu', 'GLIBC_2.29'))
  rmSync(checksumFile(addon('linux-x64-musl')))
  putAddon(addon('linux-arm64-musl'), headerOnly('linux-arm64-musl'), ['0123'])
  assert.deepEqual(await refusals(binaries, output), [
    'win32-x64-msvc.node needs the Visual C++ runtime, which a fresh Windows lacks',
    'darwin-arm64.node has 5000000 bytes, and must stay under 5000000',
    'darwin-x64.node does not match its checksum',
    'linux-x64-gnu.node needs glibc 2.29, and must load on 2.28',
    'linux-x64-musl.node has no checksum beside it',
    'linux-arm64-musl.node was built from other sources',
  ])
})
