/**
 * Runs the node:test suites, or those whose path contains one of the arguments. Node 20 takes no
 * glob, and Windows shells expand none.
 */
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { sep } from 'node:path'

const wanted = process.argv.slice(2)
const suites = readdirSync('tests', { recursive: true, encoding: 'utf8' })
  .map((file) => `tests/${file.replaceAll(sep, '/')}`)
  .filter(
    (file) =>
      file.endsWith('.test.js') && (wanted.length === 0 || wanted.some((part) => file.includes(part))),
  )
if (suites.length === 0) throw new Error(`No suite matches ${wanted.join(' or ')}.`)
const options = ['--test', '--test-concurrency=2', '--test-reporter=spec']
process.exit(spawnSync(process.execPath, [...options, ...suites], { stdio: 'inherit' }).status ?? 1)
