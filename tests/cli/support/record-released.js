/**
 * Writes `tests/cli/released` anew, given a built checkout of commit b566814:
 *
 *     node tests/cli/support/record-released.js CHECKOUT
 *
 * That checkout's own test rig installs it into real hosts. Run `migrate-released.js` afterwards.
 */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { HOSTS } from '../../support/releases.js'

const TARGET = fileURLToPath(new URL('../released', import.meta.url))
const CONFIG = { mode: 'deny', callWarnCount: 3, callDenyCount: 4, stopAfter: 2 }

const load = (...path) => import(pathToFileURL(resolve(...path)).href)
const { calling, endless, Home, read, times } = await load(process.argv[2], 'test/support/index.js')
const { LOOP, RUNAWAY } = await load(process.argv[2], 'test/support/loops.js')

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
  return home.drive(steps, [RUNAWAY, 'Fixed.', ...times(6, calling(read('a.txt'))), unguarded])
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
  writeFileSync(join(TARGET, 'unloop', 'incidents.jsonl'), readFileSync(home.journalPath), { flag: 'a' })
  await home.remove()
}
