import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertReopens } from '../support/checks.js'
import { SAMPLE_HOSTS, times } from '../support/index.js'
import { LONG_LOOP, MARK, marks, PLAN, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, refusals } from '../support/seen.js'

/** The row changes while the sound start of a reply is streaming. */
const changing = (row) => ({ say: 'Fix the parser', meanwhile: { afterUnits: 20, row } })

for (const host of SAMPLE_HOSTS) {
  describe(`mid-turn on DSH ${host}`, () => {
    it('a new config takes effect and the counts survive it', async (t) => {
      const home = await homeFor(t, { host })
      const script = [...times(8, MARK), { reasoning: PLAN, ...MARK }, ...times(2, MARK), 'Done.']
      const run = await home.drive([changing({ config: { mode: 'deny' } })], script)

      assert.deepEqual(endings(run), ['completed'])
      assert.equal(marks(home), 10)
      assert.equal(refusals(run.requests.at(-1)).length, 1)
      assert.equal(notices(run.requests.at(-1)).length, 1)
    })

    it('a loop that spans a reload is cut once and retried', async (t) => {
      const home = await homeFor(t, { host })
      const run = await home.drive([changing({ config: { preset: 'aggressive' } })], [RUNAWAY, 'Done.'])

      assert.deepEqual(endings(run), ['completed'])
      assert.ok(run.requests[0].closedByClient)
      assert.deepEqual(incidents(home), ['runaway-stream cut'])
      assert.equal(notices(run.requests[1]).length, 1)
    })

    it('an unloaded plugin lets go of the reply, and guards again once loaded', async (t) => {
      const home = await homeFor(t, { host })
      const steps = [
        changing({ disabled: true }),
        { row: { disabled: false }, fresh: true, say: 'Fix the printer' },
      ]
      const run = await home.drive(steps, [LONG_LOOP, RUNAWAY, 'Done.'])

      assert.deepEqual(endings(run), ['completed', 'completed'])
      assert.deepEqual(
        run.requests.map(({ closedByClient }) => closedByClient),
        [false, true, false],
      )
      await assertReopens(home)
    })
  })
}
