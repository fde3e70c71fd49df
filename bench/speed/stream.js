/** The cost of watching a stream, beside that of the fastest peer. */
import { deltasOf } from '../lib/corpus.js'
import { textPeers } from '../lib/peers.js'
import { Agent, startRuntime } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { bestOf, rounded } from './timing.js'

/** The peer takes minutes over all the healthy texts, so one in twenty is taken. */
const STRIDE = 20
const ROUNDS = 3

/**
 * Each of these feeds deltas to a new detector, and returns how many it took up to its verdict, if any.
 * @returns {Promise<{ name: string, watch(deltas: string[]): number }[]>}
 */
async function watchers() {
  const runtime = startRuntime()
  const ours = (/** @type {string[]} */ deltas) => {
    const agent = new Agent(runtime)
    const batcher = agent.request()
    let taken = 0
    while (taken < deltas.length && !batcher.add({ type: 'text-delta', text: deltas[taken++] }));
    batcher.flush()
    agent.release()
    return taken
  }
  const theirs = [(await textPeers()).ohMyPi].map(({ name, create }) => ({
    name,
    watch(/** @type {string[]} */ deltas) {
      const detector = create()
      let taken = 0
      while (taken < deltas.length && !detector.push(deltas[taken++]));
      detector.flush()
      return taken
    },
  }))
  return [{ name: 'dsh-unloop', watch: ours }, ...theirs]
}

/** @param {import('../lib/corpus.js').Corpus} corpus */
export async function stream({ texts }) {
  const sample = texts.filter(({ label }) => label === 'healthy').filter((_, at) => at % STRIDE === 0)
  const guards = await watchers()
  const [at16, at3] = [16, 3].map((size) => {
    const totals = guards.map(() => ({ ms: 0, units: 0 }))
    for (const { text } of sample) {
      const deltas = deltasOf(text, size)
      const taken = guards.map(() => 0)
      const times = bestOf(
        ROUNDS,
        guards.map(
          ({ watch }, at) =>
            () =>
              (taken[at] = watch(deltas)),
        ),
      )
      // A guard that stops at a false alarm is charged only for what it read.
      totals.forEach((total, at) => {
        total.ms += times[at]
        total.units += Math.min(taken[at] * size, text.length)
      })
    }
    return totals.map(({ ms, units }) => (ms * 1e6) / units)
  })
  printTable(
    `Watching a stream: ${sample.length} healthy texts, in ns a unit`,
    ['guard', '16 units a delta', 'ratio', '3 units a delta', 'ratio'],
    guards.map(({ name }, at) => [
      name,
      ...[at16[at], at16[at] / at16[0], at3[at], at3[at] / at3[0]].map(rounded),
    ]),
  )
  return { streamVsOhMyPi: rounded(at16[1] / at16[0]) }
}
