/** `dsh-unloop scan`, beside a Node script that only decompresses and parses the same logs. */
import { spawnSync } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { mustRun } from '../../tests/support/process.js'
import { jsonLines } from '../../tests/support/records.js'
import { tools } from '../../tests/support/releases.js'
import { eventsOf } from '../lib/corpus.js'
import { printTable } from '../lib/table.js'
import { bestOf, rounded } from './timing.js'

/** The most threads that scan starts by itself. */
const MOST_THREADS = 8

/** @param {string} path */
const script = (path) => fileURLToPath(new URL(path, import.meta.url))

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {any} The last line of its output.
 */
function lastJson(program, args, env) {
  const { status, stdout, stderr } = spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: 1 << 28 })
  // Status 1 is how scan says that it found incidents.
  if (status === null || status > 1 || !stdout) throw new Error(`${args.join(' ')} failed:\n${stderr}`)
  return jsonLines(stdout).at(-1)
}

/** @param {import('../lib/corpus.js').Corpus} corpus */
export async function scan(corpus) {
  const scanVsNode = await compare(corpus, 'host', 'as the host writes them')
  const bareScanVsNode = await compare(corpus, 'bare', 'stripped of their stream records')
  return { scanVsNode, bareScanVsNode }
}

/**
 * @param {import('../lib/corpus.js').Corpus} corpus
 * @param {'host' | 'bare'} shape
 * @param {string} caption
 */
async function compare({ texts, sessions, reports }, shape, caption) {
  // Node has zstd from version 22.15, so the logs are written and read by a Node 24.
  const { node } = await tools()
  const root = await mkdtemp(join(tmpdir(), 'dsh-unloop-bench-'))
  try {
    const all = [...texts.map(eventsOf), ...[...sessions, ...reports].map(({ events }) => events)]
    const [input, logs] = [join(root, 'sessions.json'), join(root, 'sessions')]
    await writeFile(input, JSON.stringify(all))
    await mustRun([node, script('write-logs.js'), input, logs, shape])

    /** @param {NodeJS.ProcessEnv} env */
    const scanWith = (env) => () => {
      const { summary } = lastJson(node, [script('../../js/cli.js'), 'scan', '--json', logs], {
        ...process.env,
        ...env,
      })
      if (summary.sessions !== all.length || summary.unreadable > 0)
        throw new Error('scan did not read every log.')
    }
    const parse = () => {
      if (lastJson(node, [script('parse-logs.js'), logs]).logs !== all.length)
        throw new Error('A log was not parsed.')
    }
    const [parsed, scanned, single] = bestOf(3, [parse, scanWith({}), scanWith({ RAYON_NUM_THREADS: '1' })])
    /** @type {(name: string, threads: number, ms: number) => (string | number)[]} */
    const row = (name, threads, ms) => [name, threads, Math.round(ms), rounded(parsed / ms)]
    printTable(
      `Reading ${all.length} zstd logs ${caption}, start-up included`,
      ['program', 'threads', 'ms', 'ratio'],
      [
        row('Node 24, decompress and parse only', 1, parsed),
        row('dsh-unloop scan', Math.min(availableParallelism(), MOST_THREADS), scanned),
        row('dsh-unloop scan', 1, single),
      ],
    )
    return rounded(parsed / scanned)
  } finally {
    await rm(root, { recursive: true, force: true })
  }
}
