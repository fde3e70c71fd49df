/** A scratch DSH_HOME, and the ways to run a real host in it. */
import { readFileSync, writeFileSync } from 'node:fs'
import { cp, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { compileCache, hostEnvironment, installedHome, installEnvironment } from './install.js'
import { startModel } from './model.js'
import { start } from './process.js'
import { readJsonLines, readSessions } from './records.js'
import { dshCommand, IS_EXHAUSTIVE, NEWEST } from './releases.js'

/**
 * @typedef {import('./model.js').Script} Script
 *
 * @typedef {object} HomeOptions
 * @property {string} [host] The newest release by default.
 * @property {string} [profile] `headless` by default.
 * @property {boolean} [guarded] False leaves dsh-unloop uninstalled.
 * @property {unknown} [config] Of the row `unloop`.
 * @property {'openai-completions' | 'anthropic-messages'} [api] Reach the model through `llm-pi-ai`, not DeepSeek's provider.
 * @property {boolean} [compressedLogs] As users have them. `sessions()` reads plain logs only.
 * @property {import('./shared-hosts.js').SharedHosts} [sharedHosts] They play whatever needs no process of its own.
 *
 * @typedef {object} RunOptions
 * @property {object[]} [patch] Further loader patch entries, such as those of `testPlugin`.
 * @property {import('./model.js').ModelOptions} [model] With a `title`, the newest host asks for one.
 * @property {boolean} [unpacked] Run the release's JavaScript under Node 24 instead of its executable. Migration needs
 *   that, and it starts in half the time, so it is the default unless the tests are exhaustive.
 * @property {NodeJS.ProcessEnv} [env]
 * @property {number} [timeoutMs]
 * @property {boolean} [hasInput]
 */

/** Rows that could reach beyond loopback. */
const ONLINE_ROWS = ['web-search-deepseek', 'tool-web', 'session-telemetry-otel']

/**
 * The patch entry that loads a plugin from `tests/support/plugins`, or from a file URL.
 * @param {string | URL} plugin
 * @param {unknown} [config]
 */
export function testPlugin(plugin, config) {
  const { href } = plugin instanceof URL ? plugin : new URL(`plugins/${plugin}.js`, import.meta.url)
  return { insert: [{ id: `test-${href.replace(/^.*\/|\.m?js$/g, '')}`, name: href, config }] }
}

/**
 * The patch entries that send every request through `llm-pi-ai`, to the model `main` or `spare` at `url`.
 * @param {HomeOptions['api']} api
 * @param {string} url
 */
function providerRows(api, url) {
  if (!api) return [{ id: 'llm-pi-ai', disabled: true }]
  const models = ['main', 'spare'].map((id) => ({ id, reasoningEfforts: { off: null, high: 'high' } }))
  const loopback = { api, baseURL: url, apiKeyEnv: 'DEEPSEEK_API_KEY', models, reasoning: 'high' }
  return [
    { id: 'llm-pi-ai', config: { providers: { loopback } } },
    { id: 'agent-default-model', config: { provider: 'loopback', model: 'main' } },
  ]
}

/** @type {(step: import('./plugins/driver.js').Step) => boolean} */
const upsetsHost = ({ row, crash, meanwhile }) =>
  Boolean(row || crash || (meanwhile && upsetsHost(meanwhile)))

/** @param {unknown} [config] */
const driverRows = (config) => [{ id: 'headless-runner', disabled: true }, testPlugin('driver', config)]

export class Home {
  /** @type {unknown} As `install` and `configure` left it. Undefined if the plugin came any other way. */
  config

  /**
   * Call `remove` when done.
   * @param {HomeOptions} [options]
   */
  static async create({ guarded = true, config, ...options } = {}) {
    const home = new Home(await realpath(await mkdtemp(join(tmpdir(), 'dsh-unloop-'))), options)
    await Promise.all([mkdir(home.path), mkdir(home.workspace)])
    if (guarded) await home.install()
    if (config !== undefined) await home.configure(config)
    return home
  }

  /**
   * @param {string} root
   * @param {HomeOptions} options
   */
  constructor(root, { host = NEWEST, profile = 'headless', api, compressedLogs = false, sharedHosts }) {
    this.sharedHosts = sharedHosts
    this.root = root
    /** May be changed between runs, as an upgrade would. */
    this.host = host
    this.profile = profile
    this.api = api
    this.compressedLogs = compressedLogs
    /** DSH_HOME itself. */
    this.path = join(root, 'home')
    /** The agent's working directory. */
    this.workspace = join(root, 'workspace')
    this.profilePath = join(this.path, 'profiles', profile)
    this.patchPath = join(this.profilePath, 'cordis.patch.yml')
    /** The installed copy of the plugin. */
    this.pluginPath = join(this.profilePath, 'node_modules', 'dsh-unloop')
    this.journalPath = join(this.path, 'unloop', 'incidents.jsonl')
  }

  /** Replaces the profile with one that has the packed checkout installed. Sessions stay. */
  async install() {
    await rm(join(this.path, 'profiles'), { recursive: true, force: true })
    await cp(await installedHome(this.host, this.profile), this.path, {
      recursive: true,
      verbatimSymlinks: true,
    })
    this.config = {}
  }

  /** @param {unknown} config */
  configure(config) {
    this.config &&= config
    const patch = `- id: unloop\n  config: ${JSON.stringify(config)}\n`
    return writeFile(this.patchPath, patch)
  }

  /** @param {(manifest: any) => unknown} edit Changes the profile's package.json, as a person would by hand. */
  editManifest(edit) {
    const file = join(this.profilePath, 'package.json')
    const manifest = JSON.parse(readFileSync(file, 'utf8'))
    edit(manifest)
    writeFileSync(file, JSON.stringify(manifest))
  }

  /**
   * Runs `dsh plugin --profile P ...args`.
   * @param {string[]} args
   * @param {import('./process.js').Launch} [launch]
   */
  async plugin(args, launch) {
    this.config = undefined
    const command = [...(await dshCommand(this.host)), 'plugin', '--profile', this.profile, ...args]
    const env = { ...(await installEnvironment(this.path)), ...launch?.env }
    return start(command, { cwd: this.workspace, ...launch, env }).exit
  }

  /**
   * @param {string[]} args
   * @param {Script} script
   * @param {RunOptions} options
   */
  async #launch(
    args,
    script,
    { patch = [], model: modelOptions, unpacked = !IS_EXHAUSTIVE, env, ...launch },
  ) {
    // The older wheels have this row but not its package.
    const titled = this.host === NEWEST && modelOptions?.title
    const unwanted = titled ? ONLINE_ROWS : [...ONLINE_ROWS, 'session-title-llm']
    const logs = { root: join(this.path, 'sessions'), compression: this.compressedLogs ? 'zstd' : 'none' }
    const dsh = await dshCommand(this.host, unpacked)
    const settings = { ...hostEnvironment(this.path), NODE_COMPILE_CACHE: await compileCache() }
    const { url, close, follow, ...seen } = await startModel(script, modelOptions)
    const entries = [
      ...unwanted.map((id) => ({ id, disabled: true })),
      ...providerRows(this.api, url),
      { id: 'session-persistence-jsonl', config: logs },
      ...patch,
    ]
    const patchFile = join(this.root, 'patch.yml')
    await writeFile(patchFile, JSON.stringify(entries))
    const { child, output, exit } = start(
      [...dsh, '--profile', this.profile, '--patch', patchFile, ...args],
      {
        cwd: this.workspace,
        env: { ...settings, DEEPSEEK_BASE_URL: url, TMPDIR: this.root, ...env },
        ...launch,
      },
    )
    return { child, output, seen, follow, exit: exit.finally(close) }
  }

  /**
   * Runs one headless task. The status is 0 only if the turn completed.
   * @param {string | string[]} task With any flags before it.
   * @param {Script} script
   * @param {RunOptions} [options]
   */
  async run(task, script, options = {}) {
    const { seen, exit } = await this.#launch([task].flat(), script, options)
    return { ...(await exit), ...seen }
  }

  /**
   * Plays a person's steps in one host process, and throws unless all could be taken.
   * @param {import('./plugins/driver.js').Step[]} steps
   * @param {Script} script
   * @param {RunOptions} [options]
   */
  async drive(steps, script, options = {}) {
    const { model, unpacked = true, ...special } = options
    const isPlain = unpacked && !model?.title && Object.values(special).every((value) => value === undefined)
    if (this.sharedHosts && this.config && isPlain && !steps.some(upsetsHost))
      return this.sharedHosts.play(this, steps, script, model)
    const report = join(this.root, 'outcomes.json')
    await rm(report, { force: true })
    const driver = driverRows({ steps, report })
    const run = await this.run('unused', script, { ...options, patch: [...(options.patch ?? []), ...driver] })
    /** @type {import('./plugins/driver.js').Outcome[] | undefined} */
    const outcomes = readJsonLines(report)[0]
    if (run.status !== 0 || !outcomes) throw new Error(`DSH exited with ${run.status}:\n${run.stderr}`)
    return { ...run, outcomes }
  }

  /**
   * One message in a new session. Unlike `run`, it has no exit status, and can do without a process of its own.
   * @param {string} say
   * @param {Script} script
   * @param {RunOptions} [options]
   */
  ask(say, script, options) {
    return this.drive([{ say }], script, options)
  }

  /** Starts a host that plays the scenes on its standard input. */
  awaitScenes() {
    return this.#launch(['unused'], [], { patch: driverRows(), hasInput: true, timeoutMs: 3_600_000 })
  }

  /**
   * Starts a home made with `profile: 'web'` on a free loopback port. Call `stop` when done.
   * @param {Script} script
   * @param {RunOptions} [options]
   */
  async serve(script, options = {}) {
    const patch = [...(options.patch ?? [])]
    // It would otherwise make a default workspace among the developer's documents.
    if (this.host === NEWEST)
      patch.push({ id: 'workspace-controller', config: { documentsDirectory: this.root } })
    // Neither executable serves a working client; their unpacked trees do.
    const launch = { unpacked: true, timeoutMs: 900_000, ...options, patch }
    const { child, output, seen, exit } = await this.#launch(['--no-open', '--port', '0'], script, launch)
    /** @type {string} */
    const url = await new Promise((resolve, reject) => {
      child.stdout.on('data', () => {
        const printed = output.stdout.match(/(http:\/\/127\.0\.0\.1:\S+)\s/)
        if (printed) resolve(printed[1])
      })
      exit.then(({ stderr }) => reject(new Error(`the web profile did not start:\n${stderr}`)), reject)
    })
    const stop = () => {
      child.kill()
      return exit
    }
    return { url, output, stop, ...seen }
  }

  sessions() {
    return readSessions(this.path)
  }

  journal() {
    return readJsonLines(this.journalPath)
  }

  remove() {
    return rm(this.root, { recursive: true, force: true, maxRetries: 3 })
  }
}
