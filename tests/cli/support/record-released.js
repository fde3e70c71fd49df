/**
 * Writes `tests/cli/released` anew, given a built checkout of commit b566814:
 *
 *     node tests/cli/support/record-released.js CHECKOUT
 *
 * That checkout's own test rig installs it into real hosts. No release of DSH writes formats v1 and v2, so
 * those are sessions of the oldest host, taken there by the host's own migrations.
 */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { MIDDLE, NEWEST, OLDEST, unpackedTree } from '../../support/releases.js'

const TARGET = fileURLToPath(new URL('../released', import.meta.url))
const HOST_OF_FORMAT = [OLDEST, OLDEST, OLDEST, MIDDLE, NEWEST]
const CONFIG = { mode: 'deny', callWarnCount: 3, callDenyCount: 4, stopAfter: 2 }

const load = (...path) => import(pathToFileURL(resolve(...path)).href)
const { calling, endless, Home, read, times } = await load(process.argv[2], 'test/support/index.js')
const { LOOP, RUNAWAY } = await load(process.argv[2], 'test/support/loops.js')

function play(home) {
  writeFileSync(join(home.workspace, 'a.txt'), 'One line.\n')
  const steps = [{ say: 'Fix the parser' }, { say: 'Read a.txt' }, { command: '/unloop off' }, { say: 'Go on' }]
  steps.push({ command: '/unloop on' }, { command: '/unloop clean confirm' })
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

async function migrated([header, ...rows], version) {
  if (header.version === version) return [header, ...rows]
  const scope = join(await unpackedTree(MIDDLE), 'node_modules/@deepseek-ai')
  const [format, v1, v2] = await Promise.all(
    ['', '-v0-to-v1', '-v1-to-v2'].map((name) => load(scope, `dsh-session-format${name}/lib/index.js`)),
  )
  const migrations = [v1.sessionFormatV0ToV1, v2.sessionFormatV1ToV2].slice(0, version)
  const decoder = v1.releasedV0SessionFormatCodec.createDecoder(header, 'strict')
  const events = new format.SessionFormatEventCollector()
  const chain = format.createSessionFormatChain({ currentVersion: version, migrations })
  const stream = chain.createStream(decoder.header, 0, events)
  for (const row of rows) decoder.decodeRow(row, stream)
  stream.finish()
  const { encodeHeader, encodeEvent } = v2.releasedV2SessionFormatCodec
  return version === 1
    ? [{ ...header, version }, ...events.values]
    : [encodeHeader(stream.header, 0), ...events.values.map(encodeEvent)]
}

rmSync(TARGET, { recursive: true, force: true })
mkdirSync(join(TARGET, 'unloop'), { recursive: true })
for (const [version, host] of HOST_OF_FORMAT.entries()) {
  const home = await Home.create({ host, config: CONFIG })
  await play(home)
  const [{ header, events }] = home.sessions()
  const rows = [header, ...events].map((row) => withoutHostText(row, home.workspace))
  const lines = (await migrated(JSON.parse(JSON.stringify(rows)), version)).map((row) => `${JSON.stringify(row)}\n`)
  const folder = join(TARGET, 'sessions', '--workspace--', header.id)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, version ? `session.v${version}.jsonl` : 'session.jsonl'), lines.join(''))
  writeFileSync(join(TARGET, 'unloop', 'incidents.jsonl'), readFileSync(home.journalPath), { flag: 'a' })
  await home.remove()
}
