import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertCompleted, assertReopens, assertUpgrades } from '../support/checks.js'
import { calling, SAMPLE_HOSTS, times, write } from '../support/index.js'
import { prose, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings } from '../support/seen.js'

const config = { retryModel: 'deepseek-v4-pro', retryReasoningEffort: 'off', retryTemperature: 1.3 }
const ESCALATED = { model: 'deepseek-v4-pro', thinking: 'disabled', temperature: 1.3 }
const settingsOf = ({ body }) => ({
  model: body.model,
  thinking: body.thinking?.type,
  temperature: body.temperature,
})

for (const host of SAMPLE_HOSTS) {
  describe(`the retry keys on DSH ${host}`, () => {
    it('apply from the second retry in a row, and not after a reply, a stop or a crash', async (t) => {
      const home = await homeFor(t, { host, config })
      const script = [RUNAWAY, RUNAWAY, calling(write('a.txt')), 'Done.', ...times(3, RUNAWAY), 'Done.']
      const run = await home.drive(times(3, { say: 'Fix the parser' }), script)

      assert.deepEqual(endings(run), ['completed', 'LOOP_DETECTED', 'completed'])
      const own = settingsOf(run.requests[0])
      assert.notEqual(own.model, ESCALATED.model)
      assert.deepEqual(run.requests.map(settingsOf), times(2, own, own, ESCALATED, own))
      const [called] = run.requests[3].messages.filter(({ calls }) => calls?.length)
      assert.ok(called.reasoning, 'with thinking on, DeepSeek wants reasoning on each reply with calls')

      const resume = run.outcomes[0].session
      const seen = []
      const crashing = home.drive(
        [{ resume, say: 'Once more', meanwhile: { afterUnits: 9000, crash: true } }],
        (request, index) => (seen.push(settingsOf(request)), index < 2 ? RUNAWAY : prose(1, 200)),
      )
      await assert.rejects(crashing, /DSH exited/)
      assert.deepEqual(seen, [own, own, ESCALATED])
      assert.deepEqual((await assertReopens(home)).map(settingsOf), [own])
      await assertUpgrades(home)
    })

    it('cost a warning each, and not the turn, where the host or the provider refuses them', async (t) => {
      const unknown = { retryModel: 'no-such-model', retryReasoningEffort: 'extreme', retryTemperature: 1.3 }
      const home = await homeFor(t, { host, config: { ...unknown, cutRetries: 1 } })
      const run = await home.run('Fix the parser', ({ body }, index) => {
        if (index === 0) return RUNAWAY
        return body.model === unknown.retryModel ? { status: 400, text: 'Model Not Exist' } : 'Done.'
      })

      assertCompleted(run)
      assert.deepEqual(run.stderr.match(/without retry\w+/g), [
        'without retryReasoningEffort',
        'without retryModel',
      ])
      assert.deepEqual(settingsOf(run.requests.at(-1)), { ...settingsOf(run.requests[0]), temperature: 1.3 })
    })
  })
}
