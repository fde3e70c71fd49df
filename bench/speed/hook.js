/** The cost of the whole `llm/stream` hook, beside a listener that only passes chunks on. */
import { watchStreams } from '../../js/hooks/stream.js'
import { Runtime } from '../../js/runtime.js'
import { deltasOf, eventsOf } from '../lib/corpus.js'
import { replay, startRuntime } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { rounded } from './timing.js'

/**
 * @typedef {import('../../js/host-types.js').Chunk} Chunk
 * @typedef {(options: object, next: () => AsyncIterable<Chunk>) => AsyncIterable<Chunk>} Listener
 */

const STRIDE = 20
const ROUNDS = 7
const DELTA_UNITS = 3

/** @param {Chunk[]} chunks As a provider's adapter gives them. */
async function* reply(chunks) {
  for (const chunk of chunks) yield chunk
}

/** @type {Listener} */
async function* passThrough(_, next) {
  for await (const chunk of next()) yield chunk
}

/**
 * The least that seeing each chunk costs: one more promise.
 * @type {Listener}
 */
function onlyLook(_, next) {
  const source = next()[Symbol.asyncIterator]()
  /** @param {IteratorResult<Chunk>} result */
  const look = (result) => result
  return { [Symbol.asyncIterator]: () => ({ next: () => source.next().then(look) }) }
}

/**
 * The listener that the plugin registers. All requests are one agent's, as in a session.
 * @returns {Listener}
 */
function pluginListener() {
  const listeners = new Map()
  const agent = { session: { id: 'benchmark' } }
  /** @type {any} */
  const ctx = { on: listeners.set.bind(listeners), agents: { get: () => agent } }
  Runtime.current = startRuntime()
  watchStreams(ctx, Runtime.current)
  return listeners.get('llm/stream')
}

/**
 * @param {Listener} listener
 * @param {Chunk[]} chunks
 */
async function milliseconds(listener, chunks) {
  const start = performance.now()
  /** @type {Chunk | undefined} */
  let last
  for await (last of listener({ sessionId: 'benchmark', provider: 'scripted' }, () => reply(chunks)));
  if (last !== chunks.at(-1)) throw new Error('a reply did not arrive whole')
  return performance.now() - start
}

/** @param {import('../lib/corpus.js').Corpus} corpus */
export async function hook({ texts }) {
  const observing = startRuntime({ mode: 'observe' })
  // A reply that is cut would be read only in part.
  const sample = texts
    .filter(({ label }) => label === 'healthy')
    .filter((row, at) => at % STRIDE === 0 && replay(observing, eventsOf(row)).length === 0)
  const listeners = [pluginListener(), passThrough, onlyLook]
  const totals = listeners.map(() => 0)
  for (const { text } of sample) {
    const chunks = deltasOf(text, DELTA_UNITS).map((text) => ({ type: 'text-delta', index: 0, text }))
    const best = listeners.map(() => Infinity)
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, listener] of listeners.entries()) {
        best[at] = Math.min(best[at], await milliseconds(listener, chunks))
      }
    }
    best.forEach((ms, at) => (totals[at] += ms))
  }
  const units = sample.reduce((sum, { text }) => sum + text.length, 0)
  printTable(
    `Through the llm/stream hook: ${sample.length} healthy texts, ${DELTA_UNITS} units a delta`,
    ['listener', 'ns a unit'],
    ['dsh-unloop', 'passes chunks on', 'only looks at them'].map((name, at) => [
      name,
      rounded((totals[at] * 1e6) / units),
    ]),
  )
  return {
    hookVsPassThrough: rounded(totals[0] / totals[1]),
    lookVsPassThrough: rounded(totals[2] / totals[1]),
  }
}
