/** Measures speed and memory from JavaScript, as ratios in one run. `--only NAME` runs one part. */
import { readCommandLine } from './lib/corpus.js'
import { builds } from './speed/builds.js'
import { density } from './speed/density.js'
import { hook } from './speed/hook.js'
import { host } from './speed/host.js'
import { memory } from './speed/memory.js'
import { history, size } from './speed/scaling.js'
import { scan } from './speed/scan.js'
import { stream } from './speed/stream.js'

const PARTS = { stream, hook, builds, density, scan, history, size, memory, host }

const { flags, corpus } = readCommandLine('bench:speed', {
  json: { type: 'boolean' },
  only: { type: 'string' },
})
const chosen = Object.entries(PARTS).filter(([name]) => name === (flags.only ?? name))
if (chosen.length === 0) {
  console.error(`--only takes one of: ${Object.keys(PARTS).join(', ')}`)
  process.exit(2)
}

const ratios = {}
for (const [name, part] of chosen) {
  // The parts are independent, and one that cannot run here should not cost the others' figures.
  try {
    Object.assign(ratios, await part(corpus))
  } catch (error) {
    console.error(`\n${name} was not measured:`, error)
    process.exitCode = 1
  }
}
console.log()
if (flags.json) console.log(JSON.stringify(ratios))
else for (const [key, ratio] of Object.entries(ratios)) console.log(`${key}: ${ratio}`)
