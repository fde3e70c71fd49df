/** Prints the addon's size, and the median time that a fresh process takes to choose, check and load it. */
import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { addonPath } from '../js/addon-file.js'
import { median } from './lib/median.js'

const RUNS = 21
const LOADER = new URL('../js/addon-loader.js', import.meta.url)
const BUILT_INS = ['fs', 'module', 'path', 'url', 'zlib'].map((name) => `import 'node:${name}';`).join('')
const PROBE = `
  const before = { clock: performance.now(), cpu: process.cpuUsage() }
  const { problem } = (await import(${JSON.stringify(LOADER)})).loadAddon()
  const { user, system } = process.cpuUsage(before.cpu)
  const clock = performance.now() - before.clock
  if (problem) throw new Error(problem)
  console.log(JSON.stringify({ clock, cpu: (user + system) / 1000 }))`

/** @param {string} preamble */
function measure(preamble) {
  const args = ['--input-type=module', '--eval', preamble + PROBE]
  const samples = Array.from({ length: RUNS }, () =>
    JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })),
  )
  const [clock, cpu] = ['clock', 'cpu'].map((key) => median(samples.map((sample) => sample[key])).toFixed(1))
  return `${clock} ms by the clock, ${cpu} ms of CPU`
}

console.log(`${statSync(addonPath()).size} bytes`)
console.log(`in a bare Node: ${measure('')}`)
console.log(`with Node's own modules loaded, as in DSH: ${measure(BUILT_INS)}`)
