import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { assertAnswered, assertEnded, assertUpgrades } from '../support/checks.js'
import { calling, endless, HOSTS, times, write } from '../support/index.js'
import { LOOP, prose, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, textsOf } from '../support/seen.js'

const FAST = { model: { deltaUnits: 16, unitsPerSecond: 200_000 } }

for (const host of HOSTS) {
  describe(`the retry after a cut on DSH ${host}`, () => {
    it('carries a message that was steered or queued, and has its retries afresh', async (t) => {
      const home = await homeFor(t, { host, config: { cutRetries: 1 } })
      const steps = ['steer', 'queue'].map((how) => ({
        say: 'Fix the parser',
        meanwhile: { afterUnits: 100, [how]: `Stop, and ${how} the printer` },
      }))
      const run = await home.drive(steps, times(2, RUNAWAY, RUNAWAY, 'Done.'))

      assert.deepEqual(endings(run), times(2, 'completed'))
      const heard = (request) =>
        textsOf(request, 'user').filter((text) => text.startsWith('Stop, and')).length
      assert.deepEqual(run.requests.map(heard), [0, 1, 1, 1, 2, 2])
      assert.match(notices(run.requests[1])[0], /The user has written since/)
      for (const { text, calls } of run.requests.at(-1).messages)
        assert.ok(text || calls?.length, 'no empty message')
      assert.equal(heard((await assertUpgrades(home))[0]), 2)
    })

    it('gets all the sound work once, however many cuts there were', async (t) => {
      const home = await homeFor(t, { host })
      const [thought, answer, rethought] = [prose(1, 430), prose(2, 40), prose(3, 430)]
      const script = [
        { reasoning: thought, text: endless(LOOP, { intro: answer }) },
        { reasoning: endless('Hmm, wait a moment. ', { intro: rethought }) },
        'Done.',
      ]
      const run = await home.ask('Fix the parser', script, FAST)

      assertAnswered(run)
      const [first, second] = run.requests.slice(1).map((request) => notices(request).join('\n'))
      const copies = (text, part) => text.split(part.trim()).length - 1
      assert.deepEqual([copies(first, thought), copies(first, answer)], [1, 1])
      assert.match(first, /None of it was delivered.*whole/)
      assert.deepEqual(
        [thought, answer, rethought].map((part) => copies(second, part)),
        [0, 1, 1],
      )
      const [reopened] = await assertUpgrades(home)
      assert.equal(notices(reopened).join('\n'), second)
    })
  })
}

describe('a message that arrives when the retries are used up', () => {
  it('is answered in place of the stop, unless it is deleted', async (t) => {
    const home = await homeFor(t, { config: { cutRetries: 0 } })
    const meanwhile = { afterUnits: 100, queue: 'Leave it' }
    const steps = [meanwhile, { ...meanwhile, unqueue: true }].map((meanwhile) => ({
      say: 'Fix the parser',
      meanwhile,
    }))
    const run = await home.drive(steps, [RUNAWAY, 'Done.', RUNAWAY])

    assert.deepEqual(endings(run), ['completed', 'LOOP_DETECTED'])
    assert.equal(run.requests.length, 3)
    assert.ok(textsOf(run.requests[1], 'user').includes('Leave it'))
  })
})

describe('data that nobody gave a count for', () => {
  const ROW = 'sensor,0,0,0,idle\n'

  it('is written on a retry if it has an end', async (t) => {
    const home = await homeFor(t)
    const content = ROW.repeat(1000)
    const script = (request) =>
      textsOf(request, 'tool').length ? 'Done.' : calling(write('rows.csv', content))
    const run = await home.ask('Make a fixture of idle readings', script, FAST)

    assertAnswered(run)
    assert.equal(readFileSync(join(home.workspace, 'rows.csv'), 'utf8'), content)
    assert.ok(incidents(home).every((line) => line === 'runaway-stream cut'))
  })

  it('ends the turn if it has none', async (t) => {
    const home = await homeFor(t)
    const raw = endless(JSON.stringify(ROW).slice(1, -1), { intro: '{"file_path":"rows.csv","content":"' })
    const run = await home.ask('Make a fixture of idle readings', () => calling({ name: 'write', raw }), FAST)

    assertEnded(run)
    assert.match(notices(run.requests[1])[0], /you may go on/)
    assert.ok(home.journal().reduce((sum, { offset }) => sum + offset, 0) <= 300_000)
  })
})
