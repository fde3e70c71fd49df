/** What any tarball of ours must look like inside. */
import assert from 'node:assert/strict'
import { copyFileSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { CHECKOUT, mustRun } from '../../support/index.js'
import { folderFor } from '../../support/scratch.js'

const SHIPPED = [
  /^(LICENSE|(README(\.zh)?|CHANGELOG|CONTRIBUTING)\.md|package\.json|cordis\.patch\.yml|config\.schema\.json)$/,
  /^docs\/[\w.-]+\.md$/,
  /^docs\/images\/[\w.-]+\.png$/,
  /^js\/[\w/-]+\.(js|bundle\.js|d\.ts|css|d\.css\.ts|svg)$/,
  /^locale\/[\w-]+\.json$/,
  /^native\/dsh-unloop\.[\w-]+\.node(\.crc32)?$/,
  /^wasm\/(dsh-unloop\.wasm(\.crc32)?|host\.cjs)$/,
]

/** The folder of the unpacked package, removed when the test ends. */
export async function unpacked(t, tarball) {
  const folder = folderFor(t)
  // GNU tar takes a Windows drive letter for the name of a remote machine.
  copyFileSync(tarball, join(folder, 'package.tgz'))
  await mustRun(['tar', '-xzf', 'package.tgz'], { cwd: folder })
  return join(folder, 'package')
}

/** @param {string[]} buildFolders Paths that must appear in no file, besides the home and the checkout. */
export function assertCleanPackage(folder, ...buildFolders) {
  const files = readdirSync(folder, { recursive: true })
    .filter((file) => statSync(join(folder, file)).isFile())
    .map((file) => file.replaceAll(sep, '/'))
  const strays = files.filter((file) => !SHIPPED.some((pattern) => pattern.test(file)))
  assert.deepEqual(strays, [])

  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const { exports, bin, icon, dsh, scripts = {}, dependencies } = manifest
  const exported = Object.values(exports).map((target) => target.types ?? target)
  const fallback = ['wasm/dsh-unloop.wasm', 'wasm/dsh-unloop.wasm.crc32', 'wasm/host.cjs']
  const named = ['./LICENSE', ...fallback, icon, dsh.bundle.patch, ...exported, ...Object.values(bin)]
  const absent = named.filter((path) => !path.includes('*') && !files.includes(path.replace('./', '')))
  assert.deepEqual(absent, [])
  // pnpm asks for approval of the first three, and refuses a git URL that has any of the others.
  const blocked = ['preinstall', 'install', 'postinstall', 'prepare', 'prepack', 'prepublish']
  assert.deepEqual(
    blocked.filter((name) => name in scripts),
    [],
  )
  assert.equal(dependencies, undefined)

  for (const file of files) {
    const bytes = readFileSync(join(folder, file))
    for (const path of [homedir(), CHECKOUT, ...buildFolders]) {
      assert.ok(!bytes.includes(join(path, sep)), `${file} names ${path}`)
    }
  }
}
