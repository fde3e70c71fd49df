/** One loaded copy of the plugin: its engine, and the way to each agent's guard. */
import { fileURLToPath } from 'node:url'
import { configJson } from './config.js'

/**
 * @typedef {import('./addon.js').Notice} Notice
 * @typedef {import('./addon.js').Report} Report
 * @typedef {import('./host-types.js').Session} Session
 *
 * @typedef {object} AgentState
 * @property {import('./addon.js').AgentGuard} guard
 * @property {boolean} [isInTurn]
 * @property {Report} [verdict] Why this plugin has just failed the request.
 */

/**
 * A change of config may load the plugin anew; its agents' counts live on.
 * @type {WeakMap<Session, AgentState>}
 */
const states = new WeakMap()

export class Runtime {
  /**
   * The copy in force. A reply that is streaming outlives the copy that began to watch it.
   * @type {Runtime | undefined}
   */
  static current
  #ctx
  /** Kept here, since asking the addon costs as much as a batch of a stream. */
  #isDebugging = false

  /**
   * @param {import('./host-types.js').Context} ctx
   * @param {import('./addon-loader.js').Addon} addon
   * @param {import('./log.js').Log} log
   * @param {unknown} config
   */
  constructor(ctx, addon, log, config) {
    this.#ctx = ctx
    this.addon = addon
    this.log = log
    const home = ctx.get('dshHomePath')?.()
    this.engine = new addon.Engine(home, process.env.DSH_UNLOOP_MODE)
    this.configure(config)
    log.contain('reading the patch files', () => {
      const ignored = home && ctx.baseUrl ? this.engine.ignoredConfig(home, fileURLToPath(ctx.baseUrl)) : []
      for (const warning of ignored) log.warn(warning)
    })
    ctx.effect(() => {
      Runtime.current = this
      return () => {
        if (Runtime.current === this) Runtime.current = undefined
      }
    })
  }

  /** @param {unknown} config */
  configure(config) {
    this.log.info(this.engine.configure(configJson(config)))
    this.#isDebugging = this.log.contain('the debug log', () => JSON.parse(this.engine.config).debug) ?? false
  }

  /**
   * Runs `work` on the state of the session's agent. A fault is reported and gives undefined.
   * @template T
   * @param {string} place
   * @param {Session | undefined} session
   * @param {(state: AgentState) => T} work
   * @returns {T | undefined}
   */
  withAgent(place, session, work) {
    if (!session) return undefined
    const result = this.log.contain(place, () => work(this.#stateOf(session)))
    if (this.#isDebugging) {
      const decisions = this.log.contain('the debug log', () => states.get(session)?.guard.takeTrace())
      decisions?.forEach((decision) => this.log.debug(`${session.id}: ${decision}`))
    }
    return result
  }

  /**
   * @param {Session} session
   * @returns {AgentState}
   */
  #stateOf(session) {
    const known = states.get(session)
    if (known) return known
    const parent = this.parentOf(session)?.session
    const state = { guard: new this.addon.AgentGuard(session.id, parent?.id) }
    states.set(session, state)
    if (parent) state.guard.workFor(this.#stateOf(parent).guard)
    return state
  }

  /**
   * The agent that a subagent works for. A session that a person forked names a parent too, but works for nobody.
   * @param {Session} session
   */
  parentOf({ header }) {
    const id = header?.origin === 'subagent' && header.parentSession
    return id ? this.#ctx.agents.get(id) : undefined
  }

  /**
   * The loops of a session, whether or not it is open, as JSON.
   * @param {string} id
   */
  loops(id) {
    const session = this.#ctx.agents.get(id)?.session
    return (session && states.get(session)?.guard.loops(this.engine)) ?? this.engine.loops(id)
  }

  /**
   * Lets a script that runs a headless host hear `line`.
   * @param {string} line
   */
  tellScript(line) {
    // The debug log has it already.
    if (this.#isHeadless && !this.#isDebugging) this.log.aloud(line)
  }

  get #isHeadless() {
    return this.#ctx.get('headlessStartup') !== undefined
  }

  /** @param {Session} session */
  release(session) {
    this.log.contain('agent/disposed', () => states.get(session)?.guard.release(this.engine))
    states.delete(session)
  }

  /**
   * Tells the log and other plugins of an incident, if there is one.
   * @param {Report | null | undefined} report
   * @returns {Notice | undefined} the words to act with, unless the plugin only observes
   */
  announce(report) {
    if (!report) return undefined
    this.log.info(report.line, { aloud: this.#isDebugging })
    if (report.isNews) this.tellScript(report.line)
    if (report.warning) this.log.warn(report.warning)
    // Unlike `emit`, `parallel` hands back what an async listener throws, which would otherwise kill the host.
    this.#ctx.parallel('unloop/incident', JSON.parse(report.entry)).catch((error) => {
      this.log.fault('a listener of unloop/incident', error)
    })
    return report.notice
  }
}
