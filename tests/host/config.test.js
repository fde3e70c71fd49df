import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { assertCompleted, assertStopped } from '../support/checks.js'
import { HOSTS, times } from '../support/index.js'
import { MARK, marks } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { notices, toldToScript } from '../support/seen.js'

const BAD = { mode: 'strict', callWarnCont: 4, repeatDensity: 35, window: 2 }
const PROBLEMS = [
  /mode.*strict.*observe/,
  /callWarnCont.*callWarnCount/,
  /repeatDensity.*0\.35/,
  /window.*100/,
  /DSH_UNLOOP_MODE.*dney.*deny/,
]

for (const host of HOSTS) {
  describe(`configuration on DSH ${host}`, () => {
    it('fails a task before any request, and names every problem', async (t) => {
      const home = await homeFor(t, { host, config: BAD })
      const options = { env: { DSH_UNLOOP_MODE: 'dney' }, model: { title: 'A title' }, unpacked: false }
      const run = await home.run('Fix the parser', ['Fixed.'], options)

      assert.match(run.stderr, /dsh: INVALID_CONFIG/)
      for (const problem of PROBLEMS) assert.match(run.stderr, problem)
      assert.deepEqual([run.status, run.requests.length, run.titles.length, run.stdout.trim()], [1, 0, 0, ''])
    })

    it('warns once of each thing that is ignored, and matches tools in any letter case', async (t) => {
      const home = await homeFor(t, { host })
      const rows = [
        '{id: unloop, name: dsh-brake, config: {mode: deny}}',
        '{id: dsh-brake, config: {mode: deny}}',
        '{id: unloop, config: {mode: deny}}',
        '{id: Unloop, config: {maxRequests: 1}}',
        '{id: unloop, confg: {maxRequests: 1}}',
        '{id: unloop, config: {includeTools: [Bash, shell], excludeTools: [Read, reed], callWarnCount: 2}}',
      ]
      writeFileSync(home.patchPath, rows.map((row) => `- ${row}\n`).join(''))
      writeFileSync(join(home.path, 'unloop'), 'In the way of the journal.')
      const run = await home.run('Leave a mark', [MARK, MARK, 'Done.'])

      assertCompleted(run)
      assert.equal(notices(run.requests.at(-1)).length, 1)
      const expected = [
        /line 1 .*its name is dsh-brake/,
        /line 4 .*its id is "Unloop"/,
        /ignores confg at line 5 .*change confg to config/,
        /ignores mode in the row at line 3/,
        /line 2 .*for dsh-brake/,
        /cannot write the journal/,
        /includeTools names shell, which matches no tool/,
        /excludeTools names reed, .*Did you mean read\?/,
      ]
      const said = run.stderr.match(/^\[dsh-unloop\] (?!acted).*/gm)
      assert.equal(said.length, expected.length, run.stderr)
      expected.forEach((warning, at) => assert.match(said[at], warning))
    })

    it('takes its mode from DSH_UNLOOP_MODE, and tells a script of the first notice and refusal', async (t) => {
      const config = { mode: 'observe', callWarnCount: 2, callDenyCount: 4, stopAfter: 3 }
      const home = await homeFor(t, { host, config })
      const run = await home.run('Leave a mark', times(10, MARK), { env: { DSH_UNLOOP_MODE: 'deny' } })

      assertStopped(run)
      assert.equal(marks(home), 4)
      assert.equal(run.stdout.trim(), '')
      const [notice, refusal, ...more] = toldToScript(run)
      assert.match(notice, /notice.*echo x/)
      assert.match(refusal, /deny.*echo x/)
      assert.deepEqual(more, [])
    })

    it('takes a file as a person on Windows saves it', async (t) => {
      const home = await homeFor(t, { host })
      const lines = [
        '\uFEFF# Be strict overnight',
        '- id: unloop',
        '  config:',
        '    mode: Deny # refuses calls',
        '    callWarnCount: "2"',
        '    callDenyCount: 3',
        '    stopAfter: 2',
        '    preset:',
      ]
      writeFileSync(home.patchPath, lines.join('\r\n'))
      const run = await home.run('Leave a mark', times(10, MARK))

      assertStopped(run)
      assert.equal(marks(home), 3)
      assert.equal(run.requests.length, 5)
    })
  })
}
