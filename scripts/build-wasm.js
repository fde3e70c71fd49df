/**
 * Builds the WebAssembly fallback into `wasm/`, which is committed. docs/releasing.md says what it needs.
 * With `--check`, only fails if that build is older than its sources.
 */
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { checksum, checksumFile, hostPath, wasmPath } from '../js/addon-file.js'
import { bundle } from './wasm/bundle.js'
import { compile } from './wasm/compile.js'
import { isWasmFresh, sourcesHash } from './wasm/sources.js'

if (process.argv.includes('--check')) {
  const isFresh = isWasmFresh()
  if (!isFresh) console.error('wasm/ is older than its sources. Run `npm run build:wasm`, and commit wasm/.')
  process.exit(isFresh ? 0 : 1)
}

// Taken first, so that an edit during the build leaves the result outdated.
const sources = sourcesHash()
const [host, module] = [bundle(), await compile()]

mkdirSync(dirname(wasmPath()), { recursive: true })
writeFileSync(hostPath(), host)
writeFileSync(wasmPath(), module)
writeFileSync(checksumFile(wasmPath()), `${checksum(wasmPath())}\n${sources}\n`)
console.log(`${wasmPath()}: ${module.length} bytes`)
