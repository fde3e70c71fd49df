/** Builds the WebAssembly fallback into `wasm/`, which is committed. docs/releasing.md says what it needs. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { checksum, checksumFile, hostPath, wasmPath } from '../js/addon-file.js'
import { bundle } from './wasm/bundle.js'
import { compile } from './wasm/compile.js'
import { sourcesHash } from './wasm/sources.js'

// Taken first, so that an edit during the build leaves the result outdated.
const sources = sourcesHash()
const [host, module] = [bundle(), await compile()]

mkdirSync(dirname(wasmPath()), { recursive: true })
writeFileSync(hostPath(), host)
writeFileSync(wasmPath(), module)
writeFileSync(checksumFile(wasmPath()), `${checksum(wasmPath())}\n${sources}\n`)
console.log(`${wasmPath()}: ${module.length} bytes`)
