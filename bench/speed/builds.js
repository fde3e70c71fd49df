/** The size and load time of both builds, and the speed of the WebAssembly one beside the peers'. */
import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { addonPath, wasmPath } from '../../js/addon-file.js'
import { median } from '../lib/median.js'
import { onBuild } from '../lib/on-build.js'
import { printTable } from '../lib/table.js'
import { rounded } from './timing.js'

const RUNS = 21
const PATHS = { native: addonPath(), wasm: wasmPath() }
const LOADER = new URL('../../js/addon-loader.js', import.meta.url)
/** WebAssembly is compiled as it is first called, so the probe goes on to start an engine. */
const PROBE = `
  const start = performance.now()
  const { addon, fallback, problem } = (await import(${JSON.stringify(LOADER)})).loadAddon()
  const loaded = performance.now() - start
  if (problem || (fallback && process.env.DSH_UNLOOP_BUILD === 'native')) throw new Error(problem ?? fallback.line)
  new addon.Engine().configure('{}')
  console.log(JSON.stringify([loaded, performance.now() - start]))`

/**
 * The median milliseconds that a fresh process takes to choose, check and load a build, and to start on it.
 * @param {string} build
 */
function loadTimes(build) {
  const env = { ...process.env, DSH_UNLOOP_BUILD: build }
  const args = ['--input-type=module', '--eval', PROBE]
  const samples = Array.from({ length: RUNS }, () =>
    JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8' })),
  )
  return [0, 1].map((at) => rounded(median(samples.map((sample) => sample[at])) ?? NaN))
}

/** @param {import('../lib/corpus.js').Corpus} corpus */
export async function builds({ texts }) {
  const rows = Object.entries(PATHS).map(([build, path]) => [build, statSync(path).size, ...loadTimes(build)])
  printTable('The two builds', ['build', 'bytes', 'ms to load', 'ms until it guards'], rows)

  console.log('\nOn the WebAssembly build:')
  const { streamVsOhMyPi } = await onBuild('wasm', new URL('stream.js', import.meta.url), 'stream', { texts })
  return { wasmStreamVsOhMyPi: streamVsOhMyPi, wasmLoadMs: rows[1][2] }
}
