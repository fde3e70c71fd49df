/**
 * Runs the node:test suites, or those whose path contains one of the arguments. With `--wasm`, it repeats those
 * that reach the system, where the two builds differ, on the WebAssembly build. Node 20 takes no glob.
 */
import { readdirSync } from 'node:fs'
import { sep } from 'node:path'
import { run } from 'node:test'
import { spec } from 'node:test/reporters'
import { parseArgs } from 'node:util'
import { isWasmFresh } from './wasm/sources.js'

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

/** These run the shim on the committed WebAssembly build, which an edit to the Rust leaves behind. */
const ON_COMMITTED_BUILD = ['addon/builds', 'install/']

/** They start first, so that none is left to run alone at the end. */
const LONGEST = ['web/app', 'web/sources', 'cli/agreement', 'host/calls', 'host/crowd']

/** @type {(file: string, parts: string[]) => boolean} */
const isAmong = (file, parts) => parts.some((part) => file.includes(part))

const { values, positionals } = parseArgs({ options: { wasm: { type: 'boolean' } }, allowPositionals: true })
if (values.wasm) process.env.DSH_UNLOOP_BUILD = 'wasm'
const wanted = positionals.length > 0 ? positionals : values.wasm ? ON_BOTH_BUILDS : ['tests/']
const leftOut = isWasmFresh() ? [] : ON_COMMITTED_BUILD
const files = readdirSync('tests', { recursive: true, encoding: 'utf8' })
  .map((file) => `tests/${file.replaceAll(sep, '/')}`)
  .filter((file) => file.endsWith('.test.js') && isAmong(file, wanted) && !isAmong(file, leftOut))
  .toSorted((one, other) => Number(isAmong(other, LONGEST)) - Number(isAmong(one, LONGEST)))
if (files.length === 0) throw new Error(`No suite matches ${wanted.join(' or ')}.`)
if (leftOut.length > 0) {
  console.log(
    'The WebAssembly build is older than its sources, so its suites do not run: `npm run build:wasm` renews it.\n',
  )
}

run({ files, concurrency: 2 })
  .on('test:fail', () => (process.exitCode = 1))
  .compose(new spec())
  .pipe(process.stdout)
