import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { describe, it } from 'node:test'
import { assertAnswered, assertStopped } from '../support/checks.js'
import { calling, endless, HOSTS, times, write } from '../support/index.js'
import { LOOP, MARK, marks, PLAN, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { incidents, notices, ownWords, toldToScript } from '../support/seen.js'

for (const host of HOSTS) {
  describe(`runaway replies on DSH ${host}`, () => {
    it('cuts the reply, hangs up, and retries with one notice in its place', async (t) => {
      const home = await homeFor(t, { host })
      const run = await home.ask('Fix the parser', [RUNAWAY, 'Done.'])

      assertAnswered(run)
      const [cut, retry] = run.requests
      assert.ok(cut.closedByClient)
      assert.deepEqual(
        retry.messages.slice(0, -1),
        cut.messages,
        'the retry adds one message and changes none',
      )
      assert.deepEqual(settingsOf(retry), settingsOf(cut))
      const [notice] = notices(retry)
      assert.ok(notice.includes(PLAN.trim()), 'the sound reasoning is handed back')
      assert.equal(notice.split('Write it.').length - 1, 1, notice)
      assert.ok(notice.length < 700 + PLAN.length)
      assert.deepEqual(incidents(home), ['runaway-stream cut'])
      assert.equal(toldToScript(run).length, 1)
    })

    it('gives up after two retries and says how to turn the guard off', async (t) => {
      const home = await homeFor(t, { host })
      const run = await home.run('Fix the parser', () => ({ text: endless(LOOP) }))

      assertStopped(run)
      assert.match(run.stderr, /LOOP_DETECTED.*cutStreams: false.*retryModel.*To resume session-/)
      assert.deepEqual(
        run.requests.map((request) => request.closedByClient),
        [true, true, true],
      )
      assert.deepEqual(
        run.requests.map((request) => notices(request).length),
        [0, 1, 2],
      )
      assert.equal(ownWords(run.requests[2]), '')
      assert.deepEqual(incidents(home), [...times(2, 'runaway-stream cut'), 'runaway-stream stop'])
    })

    it('runs neither the half-streamed call nor a whole one before it', async (t) => {
      const home = await homeFor(t, { host })
      const intro = '{"file_path":"half.txt","content":"'
      const half = { name: 'write', raw: endless('again and again and ', { intro }) }
      const run = await home.ask('Write the report', [
        calling(...MARK.calls, half),
        calling(write('report.txt')),
        'Done.',
      ])

      assertAnswered(run)
      assert.ok(run.requests[0].closedByClient)
      assert.equal(marks(home), 0)
      assert.deepEqual(readdirSync(home.workspace), ['report.txt'])
      assert.equal(home.sessions()[0].events.filter(({ type }) => type === 'tool/call').length, 1)
      assert.deepEqual(incidents(home), ['runaway-stream cut'])
    })
  })
}

describe('runaway replies', () => {
  it('get a fresh budget of retries after each piece of real work', async (t) => {
    const home = await homeFor(t)
    const script = ['a.txt', 'b.txt'].flatMap((file) => [RUNAWAY, RUNAWAY, calling(write(file))])
    const run = await home.ask('Fix the parser', [...script, 'Done.'])

    assertAnswered(run)
    assert.deepEqual(incidents(home), times(4, 'runaway-stream cut'))
  })

  it('are told apart from a long table, which arrives whole', async (t) => {
    const home = await homeFor(t)
    const rows = Array.from(
      { length: 400 },
      (_, n) => `| ${n} | ${n * n} | ${(n * 7919).toString(36)} | ok |`,
    )
    const table = ['| n | square | code | state |', '|---|---|---|---|', ...rows].join('\n')
    const run = await home.ask('List the squares', [table])

    assertAnswered(run, table)
    assert.deepEqual(incidents(home), [])
  })
})

/** A request's parameters, without the history and the host's own copy of the log. */
function settingsOf({ body }) {
  return Object.entries(body).filter(([key]) => key !== 'messages' && !key.startsWith('dsh_'))
}
