/**
 * Hosts that play one scene after another, since starting one costs more than most scenes do. For the time of a scene,
 * a host has that home's config, sessions and journal.
 */
import { once } from 'node:events'
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'

/**
 * @typedef {import('./home.js').Home} Home
 * @typedef {import('./plugins/driver.js').Step} Step
 */

const SCENE_MS = 180_000
/** The line on standard error with which the driver ends a scene. */
const PLAYED = /^test-driver played (.*)\n/m

/** @type {(from: Home, to: Home) => void} */
function moveRecords(from, to) {
  for (const folder of ['sessions', 'unloop'].filter((name) => existsSync(join(from.path, name))))
    renameSync(join(from.path, folder), join(to.path, folder))
}

export class SharedHosts {
  /** @type {{ home: Home, running: Awaited<ReturnType<Home['awaitScenes']>>, opened: Set<string> }[]} */
  #idle = []
  #create

  /** @param {(options: import('./home.js').HomeOptions) => Promise<Home>} create */
  constructor(create) {
    this.#create = create
  }

  /**
   * A session is never resumed by a process that has had it open, so that resuming always follows a restart.
   * @param {Home} like
   * @param {Step[]} steps
   */
  async #take({ host, api, compressedLogs }, steps) {
    const at = this.#idle.findIndex(
      ({ home, opened }) =>
        home.host === host &&
        home.api === api &&
        home.compressedLogs === compressedLogs &&
        !steps.some(({ resume }) => resume && opened.has(resume)),
    )
    if (at >= 0) return this.#idle.splice(at, 1)[0]
    const home = await this.#create({ host, api, compressedLogs })
    return { home, running: await home.awaitScenes(), opened: new Set() }
  }

  /**
   * As `Home.drive`. A host that fails a scene plays no other.
   * @param {Home} home
   * @param {Step[]} steps
   * @param {import('./model.js').Script} script
   * @param {import('./model.js').ModelOptions} [modelOptions]
   */
  async play(home, steps, script, modelOptions) {
    const shared = await this.#take(home, steps)
    const { child, output, exit, follow } = shared.running
    const seen = follow(script, modelOptions)
    const timer = setTimeout(() => child.kill('SIGKILL'), SCENE_MS)
    moveRecords(home, shared.home)
    child.stdin?.write(`${JSON.stringify({ steps, config: home.config, cwd: home.workspace })}\n`)
    for (let hasEnded; !hasEnded && !PLAYED.test(output.stderr);)
      hasEnded = await Promise.race([exit, once(child.stderr, 'data').then(() => undefined)])
    clearTimeout(timer)
    moveRecords(shared.home, home)

    const [stderr, played] = output.stderr.split(PLAYED)
    output.stderr = ''
    if (!played) {
      await shared.home.remove()
      throw new Error(`DSH exited in a scene:\n${stderr}`)
    }
    /** @type {import('./plugins/driver.js').Outcome[]} */
    const outcomes = JSON.parse(played)
    for (const { session } of outcomes) shared.opened.add(session)
    this.#idle.push(shared)
    return { stderr, outcomes, ...seen }
  }

  async close() {
    for (const { home, running } of this.#idle.splice(0)) {
      running.child.kill('SIGKILL')
      await running.exit
      await home.remove()
    }
  }
}
