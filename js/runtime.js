/** One loaded copy of the plugin: its engine, and the way to each agent's guard. */
import { configJson } from './config.js'

/**
 * @typedef {import('./addon.js').Notice} Notice
 * @typedef {import('./addon.js').Report} Report
 * @typedef {import('./host-types.js').Session} Session
 *
 * @typedef {object} AgentState
 * @property {import('./addon.js').AgentGuard} guard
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
    this.engine = new addon.Engine(ctx.get('dshHomePath')?.())
    this.configure(config)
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
    this.#isDebugging = this.log.contain('the debug log', () => this.engine.debug) ?? false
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
    const result = this.log.contain(place, () => {
      const state = states.get(session) ?? { guard: new this.addon.AgentGuard(session.id) }
      states.set(session, state)
      return work(state)
    })
    if (this.#isDebugging) {
      const decisions = this.log.contain('the debug log', () => states.get(session)?.guard.takeTrace())
      decisions?.forEach((decision) => this.log.debug(`${session.id}: ${decision}`))
    }
    return result
  }

  /** @param {Session} session */
  release(session) {
    this.log.contain('agent/disposed', () => states.get(session)?.guard.release())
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
    if (report.warning) this.log.warn(report.warning)
    // Unlike `emit`, `parallel` hands back what an async listener throws, which would otherwise kill the host.
    this.#ctx.parallel('unloop/incident', JSON.parse(report.entry)).catch((error) => {
      this.log.fault('a listener of unloop/incident', error)
    })
    return report.notice
  }
}
