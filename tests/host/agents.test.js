import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertReopens } from '../support/checks.js'
import { calling, endless, times, write } from '../support/index.js'
import { LOOP, PLAN, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, textsOf } from '../support/seen.js'

describe('goals', () => {
  const goal = { objective: 'Get the release out', maxGoalRounds: 30 }

  it('stops rounds that only repeat one short line, and they stay stopped', async (t) => {
    const home = await homeFor(t)
    const run = await home.drive([{ goal }], () => 'Waiting.')

    const ends = endings(run)
    assert.deepEqual(ends, [...times(ends.length - 1, 'completed'), 'LOOP_DETECTED'])
    // Three equal replies draw the notice, and three more the stop.
    assert.equal(run.requests.length, 6)
    assert.equal(notices(run.requests[2]).length, 0)
    assert.equal(notices(run.requests[3]).length, 1)
    assert.equal(incidents(home).at(-1), 'repeated-output stop')
    const { goal: last } = home.sessions()[0].events.findLast(({ type }) => type === 'goal/change').data
    assert.equal(last.blockedReason.code, 'loop-detected')
    assert.match(last.blockedReason.message, /Waiting\./)
    assert.equal((await assertReopens(home)).length, 1, 'resuming starts no further round')
  })

  it('leaves rounds alone that say the same but get work done', async (t) => {
    const home = await homeFor(t)
    const rounds = Array.from({ length: 10 }, (_, n) => [calling(write(`part-${n}.txt`)), 'Going on.'])
    const run = await home.drive([{ goal: { ...goal, maxGoalRounds: 10 } }], rounds.flat())

    assert.deepEqual(endings(run), times(10, 'completed'))
    assert.deepEqual(incidents(home), [])
  })
})

describe('a person who cancels mid-stream', () => {
  it('ends the turn with no retry, and the next turn is guarded', async (t) => {
    const home = await homeFor(t)
    const steps = [
      { say: 'Fix the parser', meanwhile: { afterUnits: PLAN.length, cancel: true } },
      { say: 'Try again' },
    ]
    const run = await home.drive(steps, [{ reasoning: PLAN, breakOff: 'hang' }, RUNAWAY, 'Done.'])

    assert.deepEqual(endings(run), ['aborted', 'completed'])
    assert.ok(run.requests[0].closedByClient)
    assert.ok(textsOf(run.requests[1], 'user').includes('Try again'))
    assert.deepEqual(
      run.requests.map((request) => notices(request).length),
      [0, 0, 1],
    )
    await assertReopens(home)
  })
})

describe('requests that are not replies', () => {
  it('are left alone, however they repeat', async (t) => {
    const home = await homeFor(t)
    const loop = { reasoning: endless(LOOP, { cap: 22_000 }), text: 'Parser work' }
    const steps = [{ say: 'Fix the parser' }, { say: 'Go on' }, { command: '/compact' }, { say: 'Finish' }]
    const run = await home.drive(steps, [PLAN, 'Going on.', 'Done.'], {
      model: { title: loop, compaction: loop },
    })

    assert.equal(run.outcomes[2].command.kind, 'success')
    for (const requests of [run.titles, run.compactions]) {
      assert.deepEqual(
        requests.map(({ closedByClient, streamed }) => [closedByClient, streamed > 22_000]),
        [[false, true]],
      )
    }
    assert.ok(home.sessions()[0].events.some(({ data }) => data?.title === 'Parser work'))
    assert.deepEqual(endings(run), times(3, 'completed'))
    assert.deepEqual(notices(run.requests.at(-1)), [])
    assert.deepEqual(incidents(home), [])
  })
})
