import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertCompleted, assertReopens, assertStopped } from '../support/checks.js'
import { SAMPLE_HOSTS, testPlugin, times } from '../support/index.js'
import { MARK, marks, PLAN, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, repliesBeforeNotice, textsOf } from '../support/seen.js'

const retryPolicy = (mode) => ({
  id: 'llm-deepseek',
  config: { retryPolicy: { mode, backoff: { initialDelayMs: 1, maxDelayMs: 5 } } },
})
const DISCONNECT = { reasoning: PLAN, breakOff: 'disconnect' }

for (const host of SAMPLE_HOSTS) {
  describe(`beside the retry plugin of DSH ${host}`, () => {
    it('provider errors stay with the host and refill no budget', async (t) => {
      const home = await homeFor(t, { host })
      const script = [{ status: 500 }, RUNAWAY, DISCONNECT, RUNAWAY, { status: 429 }, RUNAWAY, 'Done.']
      const run = await home.run('Fix the parser', script, { patch: [retryPolicy('normal')] })

      assertStopped(run)
      assert.deepEqual(
        run.requests.map((request) => notices(request).length),
        [0, 0, 1, 1, 2, 2],
      )
      await assertReopens(home)
    })

    it('"always" retries neither a reply that was given up on nor a stop', async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'deny' } })
      const script = [{ status: 400 }, ...times(3, RUNAWAY), ...times(15, MARK), 'Done.']
      const steps = [{ say: 'Fix the parser' }, { say: 'Leave a mark' }, { say: 'Finish' }]
      const run = await home.drive(steps, script, { patch: [retryPolicy('always')] })

      assert.deepEqual(endings(run), ['LOOP_DETECTED', 'LOOP_DETECTED', 'completed'])
      assert.equal(run.requests.length, script.length)
      const retries = home.sessions()[0].events.filter(({ type }) => type === 'llm/retry')
      assert.deepEqual(
        retries.map(({ data }) => (data.policyKey.startsWith('dsh-unloop:') ? 'ours' : data.mode)),
        ['always', 'ours', 'ours'],
        'the host retries only the provider error',
      )
    })
  })
}

describe('a provider error that the host does not retry', () => {
  it('ends the turn under its own name', async (t) => {
    const home = await homeFor(t)
    const run = await home.run('Fix the parser', [RUNAWAY, { status: 401, text: 'The key has expired' }])

    assert.equal(run.status, 1)
    assert.match(run.stderr, /dsh: AUTH/)
    assert.equal(run.requests.length, 2)
    await assertReopens(home)
  })
})

describe('beside a second plugin', () => {
  it('its block stands, and the notice still arrives', async (t) => {
    const home = await homeFor(t)
    const patch = [testPlugin('neighbour', { blocks: 'Withheld by policy.' })]
    const run = await home.run('Leave a mark', [...times(6, MARK), 'Done.'], { patch })

    assertCompleted(run)
    assert.deepEqual(textsOf(run.requests[6], 'tool'), times(6, 'Withheld by policy.'))
    assert.equal(repliesBeforeNotice(run.requests), 6)
    await assertReopens(home)
  })

  it('its denial stands, and a model that keeps trying is stopped', async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' } })
    const patch = [testPlugin('neighbour', { denies: 'No shell today.' })]
    const run = await home.run('Leave a mark', [...times(60, MARK), 'Done.'], { patch })

    assertStopped(run)
    assert.equal(marks(home), 0)
    for (const result of textsOf(run.requests[10], 'tool')) assert.match(result, /No shell today/)
  })

  it('its rejection stands, and the notice that was due comes with the next turn', async (t) => {
    const home = await homeFor(t, { config: { cutStreams: false } })
    const dense = { text: 'Let me check the file.\n'.repeat(12), ...MARK }
    const patch = [testPlugin('neighbour', { rejectsStep: 2 })]
    const run = await home.drive([{ say: 'Fix the parser' }, { say: 'Go on' }], [dense, 'Done.'], { patch })

    assert.deepEqual(endings(run), ['blocked', 'completed'])
    assert.equal(run.requests.length, 2)
    assert.equal(notices(run.requests[1]).length, 1)
    assert.deepEqual(incidents(home), ['dense-output notice'])
    await assertReopens(home)
  })
})
