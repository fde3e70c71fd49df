/** What the builds are made from. */
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGE, sourcesOf, wasmPath } from '../../js/addon-file.js'

export const SOURCES = ['Cargo.lock', 'Cargo.toml', 'binding', 'cli', 'js/wasm', 'scripts/wasm', 'src']
/** The npm packages that are linked into the module or bundled beside it. */
export const LIBRARIES = [
  '@bjorn3/browser_wasi_shim',
  '@emnapi/core',
  '@emnapi/runtime',
  '@emnapi/wasi-threads',
  'emnapi',
]

/**
 * @param {string} folder
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(folder, path) {
  if (!statSync(join(folder, path)).isDirectory()) return [path]
  const names = readdirSync(join(folder, path)).filter((name) => !name.startsWith('.'))
  return names.toSorted().flatMap((name) => filesAt(folder, `${path}/${name}`))
}

/** A hash of the sources in the checkout at `folder`: of their names and contents, and not of their dates. */
export function sourcesHash(folder = PACKAGE) {
  const hash = createHash('sha256')
  for (const file of SOURCES.flatMap((path) => filesAt(folder, path))) {
    hash.update(`${file}\0`).update(readFileSync(join(folder, file)))
  }
  const { packages } = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'))
  for (const name of LIBRARIES) hash.update(`\0${name}@${packages[`node_modules/${name}`].version}`)
  return hash.digest('hex')
}

/** Whether the committed WebAssembly build was made from the sources as they are now. */
export const isWasmFresh = () => sourcesOf(wasmPath())[0] === sourcesHash()
