/** Drives the addon through the plugin's own runtime and batcher, without a host. */
import { loadAddon } from '../../js/addon-loader.js'
import { DeltaBatcher } from '../../js/delta-batcher.js'
import { Log } from '../../js/log.js'
import { toCall } from '../../js/messages.js'
import { Runtime } from '../../js/runtime.js'
import { EVENT_GAP_MS, stepsOf } from './corpus.js'

/**
 * @typedef {import('../../js/addon.js').AgentGuard} AgentGuard
 * @typedef {import('../../js/addon.js').Report} Report
 * @typedef {{ kind: string, action: string, summary: string, offset: number }} Incident
 */

const DELTA_UNITS = 16

const loaded = loadAddon()
if (!loaded.addon) throw new Error(loaded.problem)
export const addon = loaded.addon

/** A fault in the plugin must fail a benchmark, not pass for a healthy verdict. */
class StrictLog extends Log {
  /** @type {Log['contain']} */
  contain(_place, work) {
    return work()
  }
}

/** @param {object} [config] */
export function startRuntime(config) {
  const quiet = { info() {}, warn() {}, debug() {} }
  /** @type {any} With no home, there is no journal. */
  const ctx = { get() {}, effect() {}, logger: quiet }
  return new Runtime(ctx, addon, new StrictLog(ctx), config)
}

/** One agent, to which the events of a session are fed in the order of the host's hooks. */
export class Agent {
  /** @type {any} */
  #session = { id: 'benchmark' }
  #runtime
  #now = 0
  #inputs = 0
  /** @type {Incident[]} */
  incidents = []

  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.#runtime = runtime
  }

  /** @param {(guard: AgentGuard, engine: Runtime['engine']) => Report | null} hook */
  #ask(hook) {
    const runtime = this.#runtime
    const report = runtime.withAgent('benchmark', this.#session, ({ guard }) => hook(guard, runtime.engine))
    if (report) this.incidents.push(JSON.parse(report.entry))
    return report ?? undefined
  }

  /** @param {import('./corpus.js').Input} input */
  input({ text, injected }) {
    const message = { id: `input-${this.#inputs++}`, kind: injected ? 'injected' : 'user', blocks: [text] }
    this.#ask((guard, engine) => guard.input(engine, message, (this.#now += EVENT_GAP_MS)))
  }

  /** Starts a reply, and returns what takes its deltas. */
  request() {
    this.#ask((guard, engine) => {
      guard.takeNotice(engine, false)
      return guard.request(engine, (this.#now += EVENT_GAP_MS))
    })
    return new DeltaBatcher(addon, (channel, text) =>
      this.#ask((guard, engine) => guard.stream(engine, channel, text, Date.now())),
    )
  }

  /** @param {import('./corpus.js').Step} step */
  step({ text = '', reasoning = '', call }) {
    const batcher = this.request()
    const toolCall = call && toCall({ name: call.name, arguments: call.args })
    const streamed = { reasoning, text, 'tool-call': toolCall?.arguments ?? '' }
    for (const [name, whole] of Object.entries(streamed)) {
      const type = `${name}-delta`
      for (let at = 0; at < whole.length; at += DELTA_UNITS) {
        batcher.add({ type, text: whole.slice(at, at + DELTA_UNITS) })
      }
    }
    batcher.flush()
    const reply = { text: text ?? '', reasoning: reasoning ?? '', hasCalls: Boolean(call) }
    this.#ask((guard, engine) => guard.reply(engine, reply, this.#now))
    if (!call || !toolCall) return
    this.#now += EVENT_GAP_MS
    this.#ask((guard, engine) => guard.beforeCall(engine, toolCall, this.#now))
    this.#ask((guard, engine) => guard.afterCall(engine, toolCall, call.result, call.isError, this.#now))
  }

  release() {
    this.#runtime.release(this.#session)
  }
}

/**
 * The incidents that a session raises.
 * @param {Runtime} runtime
 * @param {import('./corpus.js').Event[]} events
 */
export function replay(runtime, events) {
  const agent = new Agent(runtime)
  for (const step of stepsOf(events)) {
    if (step.type === 'user') agent.input(step)
    else agent.step(step)
  }
  agent.release()
  return agent.incidents
}
