/**
 * Runs the node:test suites, or those whose path contains one of the arguments. Node 20 takes no
 * glob, and Windows shells expand none.
 */
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { sep } from 'node:path'
import { isWasmFresh } from './wasm/sources.js'

/** A full run repeats these on the WebAssembly build: they reach the system, where the builds differ. */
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

const leftOut = isWasmFresh() ? [] : ON_COMMITTED_BUILD

/**
 * @param {string[]} wanted
 * @param {NodeJS.ProcessEnv} env
 */
function run(wanted, env) {
  const suites = readdirSync('tests', { recursive: true, encoding: 'utf8' })
    .map((file) => `tests/${file.replaceAll(sep, '/')}`)
    .filter((file) => file.endsWith('.test.js') && wanted.some((part) => file.includes(part)))
    .filter((file) => !leftOut.some((part) => file.includes(part)))
  if (suites.length === 0) throw new Error(`No suite matches ${wanted.join(' or ')}.`)
  const options = ['--test', '--test-concurrency=2', '--test-reporter=spec']
  const { status } = spawnSync(process.execPath, [...options, ...suites], { stdio: 'inherit', env })
  if (status !== 0) process.exitCode = 1
}

const wanted = process.argv.slice(2)
run(wanted.length > 0 ? wanted : ['tests/'], process.env)
if (leftOut.length > 0) {
  console.log(
    '\nThe WebAssembly build is older than its sources, so its suites did not run: `npm run build:wasm` renews it.',
  )
} else if (wanted.length === 0 && !process.env.DSH_UNLOOP_BUILD) {
  console.log('\nOn the WebAssembly build:')
  run(ON_BOTH_BUILDS, { ...process.env, DSH_UNLOOP_BUILD: 'wasm' })
}
