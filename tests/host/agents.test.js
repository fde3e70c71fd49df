import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertCompleted, assertReopens } from '../support/checks.js'
import { byPrompt, calling, endless, read, times, write } from '../support/index.js'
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
    // Three equal replies draw the notice, and five more the stop.
    assert.equal(run.requests.length, 8)
    assert.equal(notices(run.requests[2]).length, 0)
    assert.equal(notices(run.requests[3]).length, 1)
    assert.equal(incidents(home).at(-1), 'repeated-output stop')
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

describe('a subagent', () => {
  // The child works in the background, and its result may wake the parent for one more reply.
  const ANSWERS = times(2, 'Done.')
  const delegate = calling({
    name: 'subagent',
    arguments: { description: 'Study the parser', prompt: 'Study the parser' },
  })

  it('is guarded on its own counts, unseen by its parent', async (t) => {
    const home = await homeFor(t, { files: ['notes.txt'] })
    const reread = calling(read('notes.txt'))
    const script = byPrompt({
      'Fix the parser': [...times(4, reread), delegate, ...ANSWERS],
      'Study the parser': [RUNAWAY, ...times(4, reread), 'It drops a field.'],
    })
    const run = await home.run('Fix the parser', script)

    assertCompleted(run)
    const [parent, child] = home.sessions().map(({ header }) => header.id)
    const last = (id) => run.requests.findLast(({ session }) => session === id)
    assert.equal(notices(last(child)).length, 1)
    assert.deepEqual(notices(last(parent)), [])
    assert.ok(textsOf(last(parent), 'user').includes('It drops a field.'))
    assert.deepEqual(
      home.journal().map(({ kind, session }) => [kind, session]),
      [['runaway-stream', child]],
    )
  })

  it('that never stops looping fails alone', async (t) => {
    const home = await homeFor(t)
    const script = byPrompt({
      'Fix the parser': [delegate, ...ANSWERS],
      'Study the parser': times(9, RUNAWAY),
    })
    const run = await home.run('Fix the parser', script)

    assertCompleted(run)
    assert.deepEqual(incidents(home), [...times(2, 'runaway-stream cut'), 'runaway-stream stop'])
    assert.equal(run.requests.filter(({ closedByClient }) => closedByClient).length, 3)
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
