/** What agents hold: counted by the allocator, and as the growth of a fresh process. */
import { fileURLToPath } from 'node:url'
import { CHECKOUT } from '../../tests/support/cache.js'
import { mustRun } from '../../tests/support/process.js'
import { printTable } from '../lib/table.js'

const PROBE = fileURLToPath(new URL('memory-probe.js', import.meta.url))

export async function memory() {
  const counted = await mustRun(['cargo', 'run', '--quiet', '--profile=test', '--example=heap'], {
    cwd: CHECKOUT,
    timeoutMs: 1_800_000,
  })
  const header = ['distinct messages, replies and calls, each', 'kB']
  printTable('What one agent holds, counted by the allocator', header, JSON.parse(counted.stdout))

  const rows = []
  for (const probe of ['events', 'agents']) {
    // A young generation of fixed size keeps the JavaScript heap from growing under the measurement.
    const heap = ['--expose-gc', '--min-semi-space-size=1', '--max-semi-space-size=1']
    rows.push(...JSON.parse((await mustRun([process.execPath, ...heap, PROBE, probe])).stdout))
  }
  printTable('Memory, as growth of the resident set without V8’s spare room', ['after', 'kB'], rows)
}
