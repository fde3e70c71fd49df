/**
 * Each folder of `released/` is a DSH_HOME that a released commit wrote on DSH 0.1.2, 0.1.5 and 0.2.1, with the
 * host's own prompts and tool schemas left out. Each session has cuts, then a notice, two refusals and a stop, a
 * reply under `/unloop off`, and from 72ce8e3 a stop for a budget. `migrated/` holds the oldest in formats v1 and v2.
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

const REFUSED = ['repeated-call', { notices: 1, refusals: 2, stops: 1 }]
const RELEASES = {
  b566814: [['runaway-stream', { cuts: 1 }], REFUSED],
  '72ce8e3': [['runaway-stream', { cuts: 2 }], REFUSED, ['over-budget', { stops: 1 }]],
}
const done = (loops) => loops.map(({ kind, did }) => [kind, taken(did)])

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

for (const [commit, DONE] of Object.entries(RELEASES))
  describe(`what ${commit} stored`, () => {
    const RELEASED = fileURLToPath(new URL(`released/${commit}`, import.meta.url))
    const JOURNAL = readFileSync(join(RELEASED, 'unloop', 'incidents.jsonl'), 'utf8')

    it('is listed by incidents, as it was stored and as loops', async () => {
      const { stdout, stderr } = await cli(RELEASED, ['incidents', '--json'])
      const { loops } = await loopsOf(RELEASED, 'incidents')
      assert.deepEqual([stdout, stderr], [JOURNAL, ''])
      assert.deepEqual(done(loops), [...DONE, ...DONE, ...DONE])
    })

    it('is read by scan in formats v0, v3 and v4, with what that guard did', async () => {
      const { loops, summary, stderr } = await loopsOf(RELEASED, 'scan')
      assert.deepEqual(done(loops), [...DONE, ...DONE, ...DONE])
      assert.deepEqual([summary.sessions, summary.recovered, stderr], [3, 3, ''])
      if (commit === 'b566814') return
      const recorded = (await loopsOf(RELEASED, 'incidents')).summary
      assert.deepEqual(
        [recorded.requests, recorded.tokens, recorded.outcomes],
        [summary.requests, summary.tokens, summary.outcomes],
      )
    })

    for (const version of [1, 2]) {
      it(`is read by scan, and resumed by DSH, in format v${version}`, async (t) => {
        const sample = join(RELEASED, 'migrated', `v${version}.jsonl`)
        const { loops, stderr } = await loopsOf(RELEASED, 'scan', sample)
        assert.deepEqual([done(loops), stderr], [DONE, ''])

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
      const steps = sessions.map((resume) => ({ resume, say: 'Go on', command: '/unloop' }))
      const run = await home.drive(steps, ['One.', 'Two.', 'Three.'], { unpacked: true })

      assert.deepEqual([endings(run), faults(run)], [Array(3).fill('completed'), []])
      assert.ok(run.requests.every((request) => notices(request).length >= 2))
      for (const { command } of run.outcomes)
        assert.match(command.text, /Loops: 2\.[^]*Repeated call.*stopped/)
      assert.ok(readFileSync(home.journalPath, 'utf8').startsWith(JOURNAL))
    })
  })
