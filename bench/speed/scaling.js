/** How cost grows: not with the history, and in step with the size of a reply or result. */
import { Agent, startRuntime } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { bestOf, filler, processorMs, rounded } from './timing.js'

/**
 * A healthy step that differs from every other.
 * @param {number} number
 * @returns {import('../lib/corpus.js').Step}
 */
export function healthyStep(number) {
  const args = { file_path: `src/module-${number}.js` }
  return {
    type: 'assistant',
    reasoning: filler(600, 3 * number + 1),
    text: filler(200, 3 * number + 2),
    call: { type: 'tool', name: 'read', args, result: filler(2000, 3 * number + 3), isError: false },
  }
}

export function history() {
  const [lengths, batch, rounds] = [[10, 100, 1000, 5000], 10, 15]
  const runtime = startRuntime()
  const steps = Array.from({ length: 5000 + batch }, (_, number) => healthyStep(number))
  const times = lengths.map(() => Infinity)
  // Each round has a new agent, since timing a step makes the history longer.
  for (let round = 0; round < rounds; round++) {
    const agent = new Agent(runtime)
    let taken = 0
    lengths.forEach((length, at) => {
      while (taken < length) agent.step(steps[taken++])
      const [ms] = bestOf(1, [() => steps.slice(taken, (taken += batch)).forEach((step) => agent.step(step))])
      times[at] = Math.min(times[at], ms / batch)
    })
    agent.release()
  }
  printTable(
    'One step (a reply of 800 units, a call and a result of 2,000), by length of history',
    ['replies before', 'µs', 'ratio'],
    lengths.map((length, at) => [length, rounded(times[at] * 1000), rounded(times[at] / times[0])]),
  )
}

export function size() {
  const sizes = [100_000, 1_000_000, 10_000_000]
  // In observe mode a reply is still committed after its verdict; with cuts off, its text is always judged.
  const [streaming, committing] = [startRuntime({ mode: 'observe' }), startRuntime({ cutStreams: false })]
  const prose = filler(sizes[2])
  const blanks = Buffer.from(`a${' '.repeat(sizes[2])}`).toString()
  const breaks = Buffer.from(`a${' \n'.repeat(sizes[2] / 2)}`).toString()
  /** @type {(text: string) => Partial<import('../lib/corpus.js').Step>} */
  const asResult = (result) => ({ call: { type: 'tool', name: 'read', args: {}, result, isError: false } })
  const asReply = (/** @type {string} */ text) => ({ text })
  const cases = /** @type {const} */ ([
    ['reply of prose', streaming, asReply, prose],
    ['reply of blanks', committing, asReply, blanks],
    ['reply of blank lines', committing, asReply, breaks],
    ['result of prose', streaming, asResult, prose],
    ['result of blanks', streaming, asResult, blanks],
    ['result of blank lines', streaming, asResult, breaks],
  ])
  const rows = cases.map(([name, runtime, toStep, text]) => {
    const tasks = sizes.map((units) => () => {
      const agent = new Agent(runtime)
      agent.step({ type: 'assistant', ...toStep(`${text.slice(0, units - 1)}z`) })
      agent.release()
    })
    return [name, ...bestOf(3, tasks, processorMs).map((ms, at) => rounded((ms * 1e6) / sizes[at]))]
  })
  printTable(
    'One large reply or result, in ns of processor time a unit',
    ['input', '100 kB', '1 MB', '10 MB'],
    rows,
  )
}
