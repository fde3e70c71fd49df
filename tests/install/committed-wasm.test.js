/** The committed WebAssembly build, which most users run, and the hash by which `.ci/run` finds it outdated. */
import assert from 'node:assert/strict'
import { appendFileSync, cpSync, readFileSync, renameSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { isIntact, wasmPath } from '../../js/addon-file.js'
import { SOURCES, sourcesHash } from '../../scripts/wasm/sources.js'
import { CHECKOUT } from '../support/index.js'
import { folderFor } from '../support/scratch.js'

test('the WebAssembly build is intact, under 4 MB, and names source files by no folder of the builder', () => {
  assert.ok(isIntact(wasmPath()))
  const bytes = readFileSync(wasmPath())
  assert.ok(bytes.length < 4_000_000, `it has ${bytes.length} bytes`)
  assert.ok(bytes.includes('binding/src/'))
  assert.doesNotMatch(bytes.toString('latin1'), /registry\/src|rustlib\/src|\.cache\/wasm/)
})

test('the hash of the sources follows their contents and names, and not their dates', (t) => {
  const copy = folderFor(t)
  for (const entry of [...SOURCES, 'package-lock.json']) {
    cpSync(join(CHECKOUT, entry), join(copy, entry), { recursive: true })
  }
  utimesSync(join(copy, 'src/lib.rs'), 0, 0)
  const hashes = [sourcesHash(copy)]
  assert.equal(hashes[0], sourcesHash())

  for (const file of ['src/detect/mod.rs', 'Cargo.lock', 'js/wasm/index.js']) {
    appendFileSync(join(copy, file), '\n')
    hashes.push(sourcesHash(copy))
  }
  renameSync(join(copy, 'src/lib.rs'), join(copy, 'src/lib2.rs'))
  assert.equal(new Set([...hashes, sourcesHash(copy)]).size, 5)
})
