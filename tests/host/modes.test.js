import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertAnswered, assertCompleted, assertEnded, assertStopped } from '../support/checks.js'
import { calling, SAMPLE_HOSTS, read, shell, times, write } from '../support/index.js'
import { LONG_LOOP, MARK, marks, prose } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, PREFIX, refusals, textsOf } from '../support/seen.js'

for (const host of SAMPLE_HOSTS) {
  describe(`modes on DSH ${host}`, () => {
    it('deny refuses calls 11 to 13 and stops the next request', async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'deny' } })
      const run = await home.run('Leave a mark', [...times(20, MARK), 'Done.'])

      assertStopped(run)
      assert.equal(marks(home), 10)
      assert.deepEqual(
        run.requests.map((request) => refusals(request).length),
        [...times(11, 0), 1, 2],
      )
      assert.equal(notices(run.requests.at(-1)).length, 1, 'a refusal raises no notice')
      assert.deepEqual(incidents(home), [
        'repeated-call notice',
        ...times(3, 'repeated-call deny'),
        'repeated-call stop',
      ])
    })

    it('observe sends the model exactly what an unguarded host does', async (t) => {
      const script = [...times(12, calling(read('notes.txt'))), { ...LONG_LOOP, ...MARK }, 'Done.']
      const home = await homeFor(t, { host, guarded: false, files: ['notes.txt'] })
      const unguarded = await home.run('Read the notes', script)
      await home.install()
      await home.configure({ mode: 'observe' })
      const observed = await home.run('Read the notes', script)

      assertCompleted(unguarded)
      assertCompleted(observed)
      const exchange = ({ requests }) => requests.map(({ messages, streamed }) => ({ messages, streamed }))
      assert.deepEqual(exchange(observed), exchange(unguarded))
      assert.equal(marks(home), 2)
      assert.deepEqual(incidents(home), ['repeated-call notice', 'repeated-call fold', 'runaway-stream cut'])
      assert.ok(home.journal().every(({ acted }) => acted === false))
    })
  })
}

describe('modes', () => {
  it('remind warns again and again but refuses nothing', async (t) => {
    const home = await homeFor(t, { config: { mode: 'remind' } })
    const run = await home.ask('Leave a mark', [...times(16, MARK), 'Done.'])

    assertAnswered(run)
    assert.equal(marks(home), 16)
    assert.deepEqual(
      run.requests.map((request) => notices(request).length),
      [...times(6, 0), ...times(5, 1), ...times(5, 2), 3],
    )
  })

  it('remind without cutStreams lets a loop run to its end', async (t) => {
    const home = await homeFor(t, { config: { cutStreams: false } })
    const run = await home.ask('Fix the parser', [{ ...LONG_LOOP, ...MARK }, 'Done.'])

    assertAnswered(run)
    assert.equal(run.requests[0].closedByClient, false)
    assert.equal(marks(home), 1)
    assert.equal(notices(run.requests[1]).length, 1)
  })

  it('deny leaves a long edit-test cycle alone', async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' } })
    const edits = Array.from({ length: 12 }, (_, n) =>
      write('check.js', `process.exit(1) // ${prose(n, 1)}\n`),
    )
    const script = edits.flatMap((edit) => [calling(edit), calling(shell('node check.js'))])
    const run = await home.ask('Make the check pass', [...script, 'Done.'])

    assertAnswered(run)
    assert.deepEqual(incidents(home), [])
    assert.ok(!JSON.stringify(run.requests.at(-1).messages).includes(PREFIX))
  })

  it('deny counts within a parallel batch', async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' }, files: ['notes.txt'] })
    const batch = (size) => calling(...times(size, read('notes.txt')))
    const run = await home.ask('Read the notes', [batch(7), batch(6), 'Done.'])

    assertAnswered(run)
    assert.equal(notices(run.requests[1]).length, 1)
    const results = textsOf(run.requests[2], 'tool')
    assert.deepEqual(
      results.map((text) => text.includes('The contents of')),
      [...times(10, true), ...times(3, false)],
    )
    assert.equal(refusals(run.requests[2]).length, 3)
  })

  it('deny lets a call run again once the person has spoken', async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' } })
    const run = await home.drive(
      [{ say: 'Leave a mark' }, { say: 'Once more, please' }],
      [...times(14, MARK), 'Done.'],
    )

    assert.deepEqual(endings(run), ['LOOP_DETECTED', 'completed'])
    assert.equal(marks(home), 11)
  })
})

describe('calls off the usual path', () => {
  it('count when the tool does not exist', async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' } })
    const run = await home.ask(
      'Deploy it',
      times(20, calling({ name: 'deploy', arguments: { to: 'staging' } })),
    )

    assertEnded(run)
    assert.equal(run.requests.length, 13)
    assert.match(notices(run.requests[6])[0], /deploy.*staging/)
  })
})
