/** A DSH plugin that stands in for the person: it takes the place of the headless runner and plays a list of steps. */
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * @typedef {object} Step One action. The first step opens a new session unless it resumes one.
 * @property {string} [resume] Go on in the session of this id.
 * @property {boolean} [fresh] Go on in a new session.
 * @property {string} [say] Send a message and wait for the turn to end.
 * @property {{ afterUnits?: number, inPause?: number } & Step} [meanwhile] With `say`: a step taken once so much has streamed,
 *   or during the guard's pause of this number.
 * @property {boolean} [settle] With `say`: wait for the subagents too, and for the turns that they start.
 * @property {number} [turns] With `say`: wait until this many turns have ended, as when jobs wake the agent.
 * @property {string} [steer] Send a message into the running turn. Only `meanwhile`.
 * @property {string} [queue] Send a message for after the running turn. Only `meanwhile`.
 * @property {boolean} [unqueue] Delete the messages that are queued, after `queue`.
 * @property {string} [event] Log an event of this type, as a later release would.
 * @property {string} [touch] Make an empty file of this name in the workspace.
 * @property {boolean} [crash] Kill the host once its log is on disk.
 * @property {string} [command] Run a slash command, such as `/compact`.
 * @property {{ objective: string, maxGoalRounds: number }} [goal] Set a goal and wait until its rounds are over.
 * @property {string[]} [crowd] Send each message to a new agent, all at once.
 * @property {boolean} [cancel] Press stop.
 * @property {boolean} [prune] Shorten the large tool results, as the host does when the context fills. Only `meanwhile`.
 * @property {boolean} [close] Dispose of the agent.
 * @property {object} [row] Change the row `unloop` as a reload does: `{ config }` or `{ disabled }`.
 *
 * @typedef {object} Outcome
 * @property {string} session
 * @property {{ kind: string, error?: { code: string, message: string } }[]} turns How each turn of the step ended.
 * @property {string} [answer] The text of the latest reply.
 * @property {{ kind: string, text?: string }} [command] Missing if no such command exists.
 */

export const name = 'test-driver'
export const inject = ['agents', 'sessions', 'agentDefaultModel']

/** Long enough for a goal that is wrongly still running to start another round. */
const QUIET_MS = 500

/** @param {string} text */
const fromPerson = (text) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'user' },
})

class Person {
  /** @type {any} */
  agent
  /** @type {Outcome['turns']} */
  turns = []
  events = 0
  /** @type {string | undefined} */
  answer
  /** @type {Step['meanwhile']} */
  interruption
  /** @type {Map<unknown, () => Promise<void>>} */
  disposers = new Map()

  /** @param {any} ctx */
  constructor(ctx) {
    this.ctx = ctx
    ctx.on('session/event', (/** @type {any} */ session, /** @type {any} */ event) => {
      this.events++
      if (session.header.parentSession) return
      if (event.type === 'turn/end') this.turns.push(event.data.reason)
      if (event.type === 'assistant/message')
        this.answer = event.data.message.content.findLast(
          (/** @type {any} */ { type }) => type === 'text',
        )?.text
    })
    ctx.on('unloop/incident', (/** @type {any} */ { action }) => {
      const step = this.interruption
      if (action === 'wait' && step?.inPause && --step.inPause === 0) setTimeout(() => this.act(step), 100)
    })
    ctx.on('llm/stream', (/** @type {any} */ options, /** @type {() => AsyncIterable<any>} */ next) =>
      options.purpose ? next() : this.read(next()),
    )
  }

  /** @param {AsyncIterable<any>} chunks */
  async *read(chunks) {
    let units = 0
    for await (const chunk of chunks) {
      yield chunk
      units += chunk.text?.length ?? 0
      const step = this.interruption
      if (!step || units < (step.afterUnits ?? Infinity)) continue
      this.interruption = undefined
      await this.act(step)
    }
  }

  /** @param {string} [resumeSessionId] */
  async open(resumeSessionId) {
    const { provider, model } = this.ctx.agentDefaultModel.currentSelection()
    const agentOptions = { provider, model }
    const sessionId = `session-${randomUUID()}`
    const { agent, dispose } = await (resumeSessionId
      ? this.ctx.agents.resume({ resumeSessionId, agentOptions })
      : this.ctx.agents.create({ sessionId, meta: { cwd: process.cwd() }, agentOptions }))
    this.disposers.set(agent, dispose)
    await agent.whenIdle()
    return agent
  }

  /**
   * @param {any} agent
   * @param {string} text
   */
  async say(agent, text) {
    agent.followup(fromPerson(text))
    await agent.whenIdle()
    await this.ctx.sessions.flush(agent.session)
  }

  /** @param {unknown} agent */
  async close(agent) {
    await this.disposers.get(agent)?.()
    this.disposers.delete(agent)
  }

  /** @param {Step['goal']} goal */
  async pursue(goal) {
    const goals = this.ctx.get('goals')
    goals.create(this.agent, goal)
    for (;;) {
      await this.settle()
      const { phase, activation } = goals.get(this.agent)
      if (phase !== 'active' || activation !== 'armed') return
    }
  }

  /** Waits until no agent runs or writes to its session. */
  async settle() {
    for (let before; before !== this.events;) {
      await Promise.all(this.ctx.agents.list().map((/** @type {any} */ agent) => agent.whenIdle()))
      before = this.events
      await sleep(QUIET_MS)
    }
  }

  /** @param {object} change */
  async changeRow(change) {
    const loader = this.ctx.get('loader')
    await [...loader.entries()].find((entry) => entry.options.id === 'unloop').update(change)
    await loader.await()
  }

  /**
   * @param {Step} step
   * @returns {Promise<Outcome['command']>}
   */
  async act({ resume, fresh, say, meanwhile, command, goal, crowd, cancel, prune, close, row, ...more }) {
    if (resume || fresh || !this.agent) this.agent = await this.open(resume)
    if (meanwhile) this.interruption = { ...meanwhile }
    if (row) await this.changeRow(row)
    if (cancel) this.agent.cancel({ kind: 'user' })
    if (more.steer) this.agent.steer(fromPerson(more.steer))
    if (more.queue) this.agent.followup(fromPerson(more.queue))
    if (more.unqueue) for (const { id } of this.agent.inbox.nextTurn) this.agent.inbox.remove(id)
    if (more.event) this.agent.session.append(more.event, {})
    if (more.touch) writeFileSync(more.touch, '')
    if (more.crash) {
      await this.ctx.sessions.flush(this.agent.session)
      process.kill(process.pid, 'SIGKILL')
    }
    if (prune) this.ctx.get('toolResultPruner').pruneSession(this.agent.session)
    if (say) await this.say(this.agent, say)
    while (this.turns.length < (more.turns ?? 0)) await sleep(50)
    if (more.settle) await this.settle()
    if (goal) await this.pursue(goal)
    if (crowd) await Promise.all(crowd.map(async (text) => this.say(await this.open(), text)))
    if (close) await this.close(this.agent)
    if (!command) return undefined
    const done = await this.ctx
      .get('commands')
      ?.execute(this.agent, command, [], new AbortController().signal)
    return done?.result
  }

  /** @param {Step[]} steps */
  async play(steps) {
    await this.ctx.get('loader').await()
    /** @type {Outcome[]} */
    const outcomes = []
    for (const step of steps) {
      const command = await this.act(step)
      if (!step.close) await this.ctx.sessions.flush(this.agent.session)
      const { agent, turns, answer } = this
      outcomes.push({ session: agent.session.header.id, turns: turns.splice(0), answer, command })
    }
    return outcomes
  }

  /** Plays a scene for each line of standard input, and leaves nothing of it for the next. */
  async playScenes() {
    for await (const line of createInterface({ input: process.stdin })) {
      const { steps, config, cwd } = JSON.parse(line)
      await this.ctx.get('loader').await()
      await this.changeRow({ config })
      const before = process.cwd()
      process.chdir(cwd)
      const outcomes = await this.play(steps)
      for (const agent of this.disposers.keys()) await this.close(agent)
      if (this.ctx.agents.list().length > 0) throw new Error('an agent has outlived its scene')
      process.chdir(before)
      Object.assign(this, { agent: undefined, interruption: undefined, answer: undefined, turns: [] })
      console.error('\ntest-driver played %s', JSON.stringify(outcomes))
    }
  }
}

/**
 * @param {any} ctx
 * @param {{ steps: Step[], report: string }} [config] Without it, the scenes come from standard input.
 */
export function apply(ctx, config) {
  const [exit, person] = [ctx.get('appExit'), new Person(ctx)]
  const playing = config?.steps
    ? person.play(config.steps).then((outcomes) => writeFileSync(config.report, JSON.stringify(outcomes)))
    : person.playScenes()
  playing.then(
    () => exit(0),
    (error) => {
      console.error('test-driver:', error)
      exit(1)
    },
  )
}
