import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertCompleted, assertReopens, assertStopped } from '../support/checks.js'
import { HOSTS, NEWEST, times } from '../support/index.js'
import { LONG_LOOP, MARK, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { incidents, notices, ownWords, refusals } from '../support/seen.js'

describe('a session polluted before the plugin came', () => {
  it('is told so once, however often it is resumed', async (t) => {
    const home = await homeFor(t, { guarded: false })
    assertCompleted(await home.run('Fix the parser', [LONG_LOOP]), LONG_LOOP.text)
    await home.install()

    const [first] = await assertReopens(home)
    const [second] = await assertReopens(home)

    assert.equal(notices(first).length, 1)
    assert.match(notices(first)[0], /OK\. Write it\. Run it\./)
    assert.deepEqual(notices(second), notices(first))
    assert.deepEqual(incidents(home), ['polluted-history notice'])
  })
})

describe('an upgrade', () => {
  for (const host of HOSTS.filter((host) => host !== NEWEST)) {
    it(`keeps a session from DSH ${host} that had a cut, notices, refusals and a stop`, async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'deny' } })
      const before = await home.run('Fix the parser', [RUNAWAY, ...times(15, MARK)])
      assertStopped(before)
      const told = notices(before.requests.at(-1))
      assert.equal(told.length, 2)

      home.host = NEWEST
      await home.install()
      const resume = home.sessions()[0].header.id
      const after = await home.drive([{ resume, say: 'Go on' }], [RUNAWAY, 'Done.'], { unpacked: true })

      assert.deepEqual(after.outcomes[0].turns, [{ kind: 'completed' }])
      assert.equal(home.sessions()[0].header.version, 4)
      const [cut, stopped, ...more] = notices(after.requests[0])
      assert.deepEqual([cut, more], [told[0], []])
      assert.match(stopped, /Your turn was stopped/)
      assert.ok(refusals(before.requests.at(-1)).length > 0)
      assert.deepEqual(refusals(after.requests[0]), [], 'they are folded with the rest of the loop')
      assert.equal(ownWords(after.requests[1]).trim(), '')
      const [reopened] = await assertReopens(home)
      assert.equal(notices(reopened).length, 3)
    })
  }
})
