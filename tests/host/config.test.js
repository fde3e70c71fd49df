import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { describe, it } from 'node:test'
import { assertCompleted, assertStopped } from '../support/checks.js'
import { HOSTS, NEWEST, times } from '../support/index.js'
import { LONG_LOOP, MARK, marks } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { incidents, toldToScript } from '../support/seen.js'

const BAD = { mode: 'strict', callWarnCont: 4, repeatDensity: 35, window: 2 }
const PROBLEMS = [
  /mode.*strict.*observe/,
  /callWarnCont.*callWarnCount/,
  /repeatDensity.*0\.35/,
  /window.*100/,
  /not guarding/,
]

for (const host of HOSTS) {
  describe(`configuration on DSH ${host}`, () => {
    const reaction = host === NEWEST ? 'the task runs unguarded' : 'the profile does not start'

    it(`names every problem, and ${reaction}`, async (t) => {
      const home = await homeFor(t, { host, config: BAD })
      const run = await home.run('Fix the parser', [LONG_LOOP])

      for (const problem of PROBLEMS) assert.match(run.stderr, problem)
      assert.deepEqual(incidents(home), [])
      if (host === NEWEST) return assertCompleted(run, LONG_LOOP.text)
      assert.equal(run.status, 1)
      assert.equal(run.requests.length, 0)
    })

    it(`refuses a wrong DSH_UNLOOP_MODE in the same way`, async (t) => {
      const home = await homeFor(t, { host })
      const run = await home.run('Fix the parser', [LONG_LOOP], { env: { DSH_UNLOOP_MODE: 'strict' } })

      assert.match(run.stderr, /DSH_UNLOOP_MODE.*strict.*observe[^]*not guarding/)
      assert.deepEqual([run.status, run.requests.length], host === NEWEST ? [0, 1] : [1, 0])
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
