/**
 * Runs the node:test suites, or those whose path contains one of the arguments. Node 20 takes no glob.
 *
 * `--wasm` runs those that need the committed WebAssembly build, which an edit to the Rust leaves behind: the ways to
 * install, and once more, on that build, the suites that reach the system.
 */
import { readdirSync } from 'node:fs'
import { sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { run } from 'node:test'
import { spec } from 'node:test/reporters'
import { parseArgs } from 'node:util'

const ON_BOTH_BUILDS = [
  'addon/guard',
  'addon/panic',
  'cli/bad-input',
  'cli/formats',
  'cli/incidents',
  'cli/sources',
  'cli/study',
  'host/journal',
]

const ON_COMMITTED_BUILD = ['addon/builds', 'install/']

/** They start first, so that none is left to run alone at the end. */
const LONGEST = ['web/app', 'web/fallbacks', 'install/fresh-clone', 'host/faults', 'host/calls', 'host/crowd']

/** @type {(file: string, parts: string[]) => boolean} */
const isAmong = (file, parts) => parts.some((part) => file.includes(part))

const { values, positionals } = parseArgs({ options: { wasm: { type: 'boolean' } }, allowPositionals: true })
const all = readdirSync('tests', { recursive: true, encoding: 'utf8' })
  .map((file) => `tests/${file.replaceAll(sep, '/')}`)
  .filter((file) => file.endsWith('.test.js'))
  .toSorted((one, other) => Number(isAmong(other, LONGEST)) - Number(isAmong(one, LONGEST)))

/**
 * @param {string[]} files
 * @param {string} [build]
 */
async function runSuites(files, build) {
  if (files.length === 0) throw new Error(`No suite matches ${positionals.join(' or ')}.`)
  if (build) process.env.DSH_UNLOOP_BUILD = build
  const results = run({ files, concurrency: 2 }).on('test:fail', () => (process.exitCode = 1))
  await pipeline(results, new spec(), process.stdout, { end: false })
}

/** @param {string[]} parts */
const named = (parts) => all.filter((file) => isAmong(file, parts))

if (positionals.length > 0) {
  await runSuites(named(positionals), values.wasm ? 'wasm' : undefined)
} else if (values.wasm) {
  await runSuites(named(ON_COMMITTED_BUILD))
  await runSuites(named(ON_BOTH_BUILDS), 'wasm')
} else {
  await runSuites(all.filter((file) => !isAmong(file, ON_COMMITTED_BUILD)))
}
