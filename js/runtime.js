/** One loaded copy of the plugin: its engine, and the way to each agent's guard. */
import { configJson } from './config.js'

/**
 * @typedef {import('./addon.js').Notice} Notice
 * @typedef {import('./addon.js').Report} Report
 * @typedef {import('./host-types.js').Session} Session
 *
 * @typedef {object} AgentState
 * @property {import('./addon.js').AgentGuard} guard
 * @property {AbortController} [pause] Ends the pause that is under way.
 * @property {StepState} step
 *
 * @typedef {object} StepState
 * @property {Report & {quotation?: string}} [verdict] Why this plugin has just failed the request.
 * @property {import('./addon.js').SessionEdit} [quoting] The notice that holds the quotation, and its words without it.
 * @property {boolean} [isGivingWay] The next request is not to be sent, so that a new step can take what is queued.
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
  /**
   * The config in force. Kept here, since asking the addon costs as much as a batch of a stream.
   * @type {import('./config-types.js').Config}
   */
  config = {}
  /**
   * What is wrong with the config that was given.
   * @type {string | null | undefined}
   */
  complaint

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
    this.engine = new addon.Engine(ctx.get('dshHomePath')?.(), process.env.DSH_UNLOOP_MODE)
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
    this.config = this.log.contain('reading the config', () => JSON.parse(this.engine.config)) ?? {}
    const said = this.complaint
    this.complaint = this.log.contain('checking the config', () => this.engine.complaint)
    // A headless task fails with it.
    if (this.complaint && this.complaint !== said && !this.isHeadless) this.log.warn(this.complaint)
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
    if (this.config.debug) {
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
    const state = { guard: new this.addon.AgentGuard(session.id, parent?.id), step: {} }
    states.set(session, state)
    if (parent) state.guard.workFor(this.#stateOf(parent).guard)
    else if (this.isHeadless) {
      const { cwd = '', version } = session.header
      state.guard.runHeadless(this.#ctx.get('profileContext')?.name ?? 'headless', cwd, version)
    }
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
   * How full the model's context is, as far as the host can tell.
   * @param {Session} session
   * @returns {import('./addon.js').HostContext}
   */
  contextOf(session) {
    const measure = () => ({
      window: session.requestContext()?.contextWindow,
      used: this.tokenMeter?.measure(session).totalTokens,
      reserved: session.requestHeader()?.config.maxTokens,
    })
    return this.log.contain('measuring the context', measure) ?? {}
  }

  /**
   * The guard of a session that is open.
   * @param {string} id
   */
  guardOf(id) {
    const session = this.#ctx.agents.get(id)?.session
    return session && states.get(session)?.guard
  }

  /**
   * Lets a script that runs a headless host hear `line`.
   * @param {string} line
   */
  tellScript(line) {
    // The debug log has it already.
    if (this.isHeadless && !this.config.debug) this.log.aloud(line)
  }

  get tokenMeter() {
    return this.#ctx.get('tokenMeter')
  }

  get isHeadless() {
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
    if (!report?.entry) return report?.notice
    this.log.info(report.line, { aloud: this.config.debug === true })
    if (report.isNews) this.tellScript(report.line)
    if (report.warning) this.log.warn(report.warning)
    // Unlike `emit`, `parallel` hands back what an async listener throws, which would otherwise kill the host.
    this.#ctx.parallel('unloop/incident', JSON.parse(report.entry)).catch((error) => {
      this.log.fault('a listener of unloop/incident', error)
    })
    return report.notice
  }
}
