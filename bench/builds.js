/** Replays a corpus on the native and the WebAssembly build. Exits 1 unless every incident is the same. */
import { isDeepStrictEqual } from 'node:util'
import { readCommandLine } from './lib/corpus.js'
import { onBuild } from './lib/on-build.js'

const { corpus } = readCommandLine('bench:builds', {})
const module = new URL('lib/every-incident.js', import.meta.url)

/** @type {ReturnType<typeof import('./lib/every-incident.js').everyIncident>[]} */
const [native, wasm] = await Promise.all([
  onBuild('native', module, 'everyIncident', corpus),
  onBuild('wasm', module, 'everyIncident', corpus),
])

const different = native.filter((row, at) => !isDeepStrictEqual(row, wasm[at]))
const incidents = native.flatMap((row) => row.incidents).length
for (const { id, mode } of different) console.log(`The builds differ on ${id} in mode ${mode}.`)
console.log(`${native.length} replays with ${incidents} incidents: the builds differ on ${different.length}.`)
if (different.length > 0 || incidents === 0) process.exitCode = 1
