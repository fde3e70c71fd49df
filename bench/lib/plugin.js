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
 *
 * @typedef {object} Incident
 * @property {string} kind
 * @property {string} action
 * @property {string} summary
 * @property {number} offset Where a cut fell, within its channel.
 * @property {number} afterCalls How many calls of the session had returned.
 */

const DELTA_UNITS = 16
/** The host runs this many calls of a batch at once. */
const CALLS_AT_ONCE = 10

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
  #calls = 0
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
    if (report?.entry) this.incidents.push({ ...JSON.parse(report.entry), afterCalls: this.#calls })
    return report ?? undefined
  }

  /** @param {import('./corpus.js').Input} input */
  input({ text, injected, source }) {
    const kind = injected ? (source ?? 'injected') : 'user'
    const data = { id: `input-${this.#inputs++}`, source: { kind }, content: [{ type: 'text', text }] }
    const line = JSON.stringify({ type: 'user/message', data })
    this.#ask((guard, engine) => guard.event(engine, line, (this.#now += EVENT_GAP_MS)))
  }

  /** Starts a reply, and returns what takes its deltas. */
  request() {
    // A recorded session keeps its own pace, so no pause is taken.
    this.#ask((guard, engine) => guard.pause(engine, (this.#now += EVENT_GAP_MS)))
    this.#ask((guard, engine) => {
      guard.takeNotice(engine, false)
      return guard.request(engine, this.#now)
    })
    return new DeltaBatcher(addon, (channel, text, call, isLast) =>
      this.#ask((guard, engine) => guard.stream(engine, channel, text, Date.now(), call, isLast)),
    )
  }

  /** @param {import('./corpus.js').Step} step */
  step({ text, reasoning, call, calls = call ? [call] : [] }) {
    const batcher = this.request()
    const made = calls.map((each) => ({
      ...each,
      toolCall: toCall({ name: each.name, arguments: each.args }),
    }))
    const reply = { text: text ?? '', reasoning: reasoning ?? '', hasCalls: calls.length > 0 }
    const blocks = [
      ['reasoning-delta', reply.reasoning],
      ['text-delta', reply.text],
      ...made.map(({ toolCall }) => ['tool-call-delta', toolCall.arguments]),
    ]
    for (const [index, [type, whole]] of blocks.entries()) {
      for (let at = 0; at < whole.length; at += DELTA_UNITS) {
        batcher.add({ type, index, text: whole.slice(at, at + DELTA_UNITS) })
      }
      batcher.flush()
    }
    this.#ask((guard, engine) => guard.reply(engine, reply, this.#now))
    for (let at = 0; at < made.length; at += CALLS_AT_ONCE) this.#run(made.slice(at, at + CALLS_AT_ONCE))
  }

  /**
   * Every call of a batch starts before any returns. The gap between events is not time that a call took.
   * @param {(import('./corpus.js').Call & { toolCall: import('../../js/addon.js').ToolCall })[]} batch
   */
  #run(batch) {
    const started = (this.#now += EVENT_GAP_MS * batch.length)
    for (const { toolCall } of batch)
      this.#ask((guard, engine) => guard.beforeCall(engine, toolCall, started))
    for (const { toolCall, result, isError, tookMs = 0 } of batch) {
      this.#calls++
      this.#now = Math.max(this.#now, started + tookMs)
      this.#ask((guard, engine) => guard.afterCall(engine, toolCall, result, isError, this.#now))
    }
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
