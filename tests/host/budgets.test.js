import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertCompleted, assertStopped } from '../support/checks.js'
import { calling, SAMPLE_HOSTS, times, write } from '../support/index.js'
import { homeFor } from '../support/scratch.js'
import { endings, notices, toldToScript } from '../support/seen.js'

const work = (_, index) => calling(write(`part-${index}.txt`))

for (const host of SAMPLE_HOSTS) {
  describe(`budgets on DSH ${host}`, () => {
    it('maxRequests counts through the rounds of a goal, and afresh from a message', async (t) => {
      const home = await homeFor(t, { host, config: { maxRequests: 5 } })
      const steps = [{ goal: { objective: 'Write all the parts', maxGoalRounds: 30 } }, { say: 'Go on' }]
      const run = await home.drive(steps, (request, index) =>
        index % 2 ? 'So far so good.' : work(request, index),
      )

      assert.deepEqual(endings(run), [...times(2, 'completed'), 'LOOP_DETECTED', 'completed'])
      assert.match(run.outcomes[0].turns.at(-1).error.message, /maxRequests/)
      assert.equal(run.requests.length, 6)
    })

    it('maxTokens holds back the request that would pass it', async (t) => {
      const maxTokens = 40_000
      const home = await homeFor(t, { host, config: { maxTokens } })
      const run = await home.run('Write all the parts', work)

      assertStopped(run)
      assert.match(run.stderr, /LOOP_DETECTED.*maxTokens/)
      const replies = home.sessions()[0].events.filter(({ type }) => type === 'assistant/message')
      const spent = replies.reduce(
        (sum, { data }) => sum + data.usage.inputTokens + data.usage.outputTokens,
        0,
      )
      assert.ok(maxTokens / 2 < spent && spent <= maxTokens, `${spent} tokens`)
    })
  })
}

it('near the end of a budget the model is told to wrap up, and a stop says what was spent', async (t) => {
  const home = await homeFor(t, { config: { maxRequests: 10 } })
  const heeding = await home.run('Write all the parts', (request, index) =>
    notices(request).length > 0 ? 'Seven are done.' : work(request, index),
  )
  const ignoring = await home.run('Write all the parts', (request, index) => work(request, index + 100))

  assertCompleted(heeding, 'Seven are done.')
  assert.deepEqual(
    toldToScript(heeding).map((line) => line.split(':')[0]),
    ['over-budget (notice)'],
  )
  assertStopped(ignoring)
  assert.deepEqual(
    ignoring.requests.map((request) => notices(request).length),
    [...times(7, 0), ...times(3, 1)],
  )
  assert.match(
    ignoring.stderr,
    /LOOP_DETECTED: \[dsh-unloop\] over-budget: .* 10 requests and [1-9]\d+ tokens/,
  )
})

it('maxMinutes lets the reply under way finish, and sends no more', async (t) => {
  const home = await homeFor(t, { config: { maxMinutes: 0.01 } })
  const run = await home.run('Write all the parts', () => ({
    text: [{ pauseMs: 700 }, 'Next.'],
    ...work(null, 0),
  }))

  assertStopped(run)
  assert.match(run.stderr, /LOOP_DETECTED.*maxMinutes/)
  assert.deepEqual(
    run.requests.map(({ closedByClient }) => closedByClient),
    [false],
  )
})
