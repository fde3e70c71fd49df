/**
 * `released/` is a DSH_HOME that dsh-unloop 0.1.0 wrote on DSH 0.1.2, 0.1.5 and 0.2.1, with the host's own
 * prompts and tool schemas left out. Each session has a cut, then a notice, two refusals and a stop, and
 * last a reply under `/unloop off`. `migrated/` holds the oldest of them in formats v1 and v2.
 */
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, it } from 'node:test'
import { fileURLToPath } from 'node:url'
import { jsonLines } from '../support/records.js'
import { homeFor } from '../support/scratch.js'
import { endings, faults, notices } from '../support/seen.js'
import { cli, loopsOf, taken } from './support/run.js'

const RELEASED = fileURLToPath(new URL('released', import.meta.url))
const JOURNAL = readFileSync(join(RELEASED, 'unloop', 'incidents.jsonl'), 'utf8')
const DONE = [{ cuts: 1 }, { notices: 1, refusals: 2, stops: 1 }]

/** Copies a log into `home`. A turn fails if the session's folder is gone, so that becomes the home's workspace. */
function adopt(home, log, name = basename(log)) {
  const text = readFileSync(log, 'utf8').replace(
    '"cwd":"/workspace"',
    `"cwd":${JSON.stringify(home.workspace)}`,
  )
  const project = `-${home.workspace.replaceAll('/', '-')}--`
  const folder = join(home.path, 'sessions', project, jsonLines(text)[0].id)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, name), text)
}

describe('what version 0.1.0 stored', () => {
  it('is listed by incidents, as it was stored and as loops', async () => {
    const { stdout, stderr } = await cli(RELEASED, ['incidents', '--json'])
    const { loops } = await loopsOf(RELEASED, 'incidents')
    assert.deepEqual([stdout, stderr], [JOURNAL, ''])
    assert.deepEqual(
      loops.map(({ did }) => taken(did)),
      [...DONE, ...DONE, ...DONE],
    )
  })

  it('is read by scan in formats v0, v3 and v4, with what that guard did', async () => {
    const { loops, summary, stderr } = await loopsOf(RELEASED, 'scan')
    assert.deepEqual(
      loops.map(({ did }) => taken(did)),
      [...DONE, ...DONE, ...DONE],
    )
    assert.deepEqual([summary.sessions, summary.recovered, summary.stopped, stderr], [3, 3, 3, ''])
  })

  for (const version of [1, 2]) {
    it(`is read by scan, and resumed by DSH, in format v${version}`, async (t) => {
      const sample = join(RELEASED, 'migrated', `v${version}.jsonl`)
      const { loops, stderr } = await loopsOf(RELEASED, 'scan', sample)
      assert.deepEqual([loops.map(({ did }) => taken(did)), stderr], [DONE, ''])

      const [home, { session }] = [await homeFor(t), loops[0]]
      adopt(home, sample, `session.v${version}.jsonl`)
      const run = await home.drive([{ resume: session, say: 'Go on' }], ['One.'], { unpacked: true })
      assert.deepEqual([endings(run), faults(run)], [['completed'], []])
      assert.ok(notices(run.requests[0]).length >= 2)
    })
  }

  it('is resumed by DSH with this version, notices and all', async (t) => {
    const home = await homeFor(t)
    cpSync(join(RELEASED, 'unloop'), join(home.path, 'unloop'), { recursive: true })
    const files = readdirSync(join(RELEASED, 'sessions'), { recursive: true })
    for (const log of files.filter((file) => file.endsWith('.jsonl')))
      adopt(home, join(RELEASED, 'sessions', log))
    const sessions = [...new Set(jsonLines(JOURNAL).map(({ session }) => session))]
    const steps = sessions.map((resume) => ({ resume, say: 'Go on' }))
    const run = await home.drive(steps, ['One.', 'Two.', 'Three.'], { unpacked: true })

    assert.deepEqual([endings(run), faults(run)], [Array(3).fill('completed'), []])
    assert.ok(run.requests.every((request) => notices(request).length >= 2))
    assert.ok(readFileSync(home.journalPath, 'utf8').startsWith(JOURNAL))
  })
})
