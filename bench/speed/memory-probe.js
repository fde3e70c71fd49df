/** Run by memory.js in a process of its own. Prints table rows as JSON. */
import { setImmediate as tick } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'
import { Agent, startRuntime } from '../lib/plugin.js'
import { healthyStep } from './scaling.js'

const runtime = startRuntime({ mode: 'observe' })

async function residentKb() {
  // Native objects are finalised on a later turn of the event loop than the one that collects them.
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc?.()
    await tick()
  }
  // The room that V8 keeps spare comes and goes by megabytes, so only the part of its heap in use counts.
  const heap = getHeapStatistics()
  return Math.round((process.memoryUsage.rss() - heap.total_physical_size + heap.used_heap_size) / 1024)
}

/**
 * @param {Agent} agent
 * @param {number} from
 * @param {number} to
 */
function makeCalls(agent, from, to) {
  for (let number = from; number < to; number++) {
    const call = {
      name: 'read',
      args: { file_path: `src/${number}.js` },
      result: `line ${number}`,
      isError: false,
    }
    agent.step({ type: 'assistant', calls: [{ type: 'tool', ...call }] })
  }
}

/**
 * The growth from after a warm-up to each mark.
 * @param {string} unit
 * @param {number[]} marks
 * @param {(number: number) => unknown} act
 */
async function growth(unit, [warmUp, ...marks], act) {
  let done = 0
  const runTo = async (/** @type {number} */ mark) => {
    for (; done < mark; done++) {
      act(done)
      if (done % 100 === 0) await tick()
    }
    return residentKb()
  }
  const before = await runTo(warmUp)
  const rows = []
  for (const mark of marks) rows.push([`${unit}, from ${warmUp} to ${mark}`, (await runTo(mark)) - before])
  return rows
}

/** @type {Record<string, () => Promise<(string | number)[][]>>} */
const probes = {
  events() {
    const agent = new Agent(runtime)
    return growth('events of one agent', [100_000, 500_000, 1_000_000], (number) => {
      const text = `Entry ${number.toString(36)} of the list has been read, and nothing in it calls for a change to the plan so far.`
      if (number % 3 === 0) agent.input({ type: 'user', text, injected: true })
      else if (number % 3 === 1) agent.step({ type: 'assistant', text })
      else makeCalls(agent, number, number + 1)
      agent.incidents.length = 0
    })
  },

  agents() {
    const step = healthyStep(0)
    return growth('agents come and gone', [2000, 7000, 12_000], () => {
      const agent = new Agent(runtime)
      agent.step(step)
      agent.release()
    })
  },
}

console.log(JSON.stringify(await probes[process.argv[2]]()))
