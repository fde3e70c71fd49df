/**
 * Writes a folder of `tests/cli/released` anew, given a built checkout of that commit:
 *
 *     node tests/cli/support/record-released.js COMMIT CHECKOUT
 *
 * That checkout's own test rig installs it into real hosts. Run `migrate-released.js COMMIT` afterwards.
 */
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { HOSTS } from '../../support/releases.js'

const [commit, checkout] = process.argv.slice(2)
const isFirst = commit === 'b566814'
const TARGET = fileURLToPath(new URL(`../released/${commit}`, import.meta.url))
const CONFIG = { mode: 'deny', callWarnCount: 3, callDenyCount: 4, stopAfter: 2 }

const load = (name) =>
  import(pathToFileURL(resolve(checkout, isFirst ? 'test' : 'tests', 'support', name)).href)
const { calling, endless, Home, read, times } = await load('index.js')
const { LOOP, RUNAWAY } = await load('loops.js')

function play(home) {
  writeFileSync(join(home.workspace, 'a.txt'), 'One line.\n')
  const steps = [
    { say: 'Fix the parser' },
    { say: 'Read a.txt' },
    { command: '/unloop off' },
    { say: 'Go on' },
  ]
  steps.push({ command: '/unloop on' })
  const unguarded = { text: endless(LOOP, { cap: 1500 }) }
  const reading = calling(read('a.txt'))
  const replies = ['Fixed.', ...times(6, reading), unguarded]
  if (isFirst) return home.drive(steps, [RUNAWAY, ...replies])
  steps.push({ row: { config: { maxRequests: 1 } }, say: 'Once more' })
  return home.drive(steps, [RUNAWAY, RUNAWAY, ...replies, reading])
}

/** The host's prompts and tool schemas are not ours to keep, and no path of the machine should be. */
function withoutHostText(row, workspace) {
  const isOfHost = ({ role, source }) => role === 'system' || source.form === 'snapshot'
  const text = '(left out)'
  return JSON.parse(JSON.stringify(row).replaceAll(workspace, '/workspace'), (key, value) => {
    if (key === 'header') return { ...value, system: undefined, tools: undefined }
    if (key === 'sections') return value.map((section) => ({ ...section, text }))
    return value?.role && isOfHost(value) ? { ...value, content: [{ type: 'text', text }] } : value
  })
}

rmSync(TARGET, { recursive: true, force: true })
mkdirSync(join(TARGET, 'unloop'), { recursive: true })
for (const host of HOSTS) {
  const home = await Home.create({ host, config: CONFIG })
  await play(home)
  const [{ header, events }] = home.sessions()
  const rows = [header, ...events].map((row) => withoutHostText(row, home.workspace))
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`)
  const folder = join(TARGET, 'sessions', '--workspace--', header.id)
  mkdirSync(folder, { recursive: true })
  writeFileSync(
    join(folder, header.version ? `session.v${header.version}.jsonl` : 'session.jsonl'),
    lines.join(''),
  )
  for (const name of readdirSync(join(home.path, 'unloop')))
    appendFileSync(join(TARGET, 'unloop', name), readFileSync(join(home.path, 'unloop', name)))
  await home.remove()
}
