import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { scan } from '../cli/support/run.js'
import { assertReopens } from '../support/checks.js'
import { calling, read, SAMPLE_HOSTS, times, write } from '../support/index.js'
import { PLAN, prose, RUNAWAY } from '../support/loops.js'
import { SIGNATURE } from '../support/protocols.js'
import { homeFor } from '../support/scratch.js'
import { endings, faults, incidents, notices, textsOf } from '../support/seen.js'

const work = (index) => calling(write(`part-${index}.txt`, prose(index, 3)))
const settingsOf = ({ body }) => body.model

/** Plays each scene as a session of its own in one host, and gives the requests of each. */
async function play(home, scenes, options) {
  const requests = Object.fromEntries(Object.keys(scenes).map((name) => [name, []]))
  const steps = Object.keys(scenes).map((say) => ({ fresh: true, say }))
  const script = (request) => {
    const { text } = request.messages.find(({ role }) => role === 'user')
    const name = Object.keys(scenes).find((name) => text.startsWith(name))
    const index = requests[name].push(request) - 1
    return typeof scenes[name] === 'function' ? scenes[name](index) : scenes[name][index]
  }
  const run = await home.drive(steps, script, options)
  assert.deepEqual(faults(run), [])
  return { ...run, requests }
}

for (const host of SAMPLE_HOSTS) {
  for (const api of ['openai-completions', 'anthropic-messages']) {
    describe(`llm-pi-ai with ${api} on DSH ${host}`, () => {
      it('cuts, retries, ends a loop of calls and keeps a budget', async (t) => {
        const config = { maxRequests: 40, retryModel: 'spare' }
        const home = await homeFor(t, { host, api, config, files: ['notes.txt'] })
        const { requests, ...run } = await play(home, {
          cut: [RUNAWAY, 'Done.'],
          retry: [RUNAWAY, RUNAWAY, { reasoning: PLAN, ...work(0) }, 'Done.'],
          runaway: () => RUNAWAY,
          calls: () => ({ reasoning: PLAN, ...calling(read('notes.txt')) }),
          budget: work,
        })

        assert.deepEqual(endings(run), [...times(2, 'completed'), ...times(3, 'LOOP_DETECTED')])
        assert.ok(requests.cut[0].closedByClient)
        assert.ok(notices(requests.cut[1])[0].includes(PLAN.trim()))
        assert.deepEqual(requests.retry.map(settingsOf), ['main', 'main', 'spare', 'main'])
        const [called] = requests.retry[3].body.messages.filter(({ role }) => role === 'assistant')
        if (api === 'openai-completions') assert.equal(called.reasoning_content, PLAN)
        else assert.deepEqual(called.content[0], { type: 'thinking', thinking: PLAN, signature: SIGNATURE })
        assert.equal(requests.runaway.length, 3)
        assert.equal(requests.calls.length, 21)
        assert.equal(requests.budget.length, 40)
        assert.deepEqual(
          incidents(home).filter((line) => line.endsWith('stop')),
          ['runaway-stream stop', 'repeated-call stop', 'over-budget stop'],
        )
        await assertReopens(home)
      })

      it('takes parallel calls one by one, as a scan does', async (t) => {
        const home = await homeFor(t, { host, api })
        const brief = prose(0, 6)
        const { requests, ...run } = await play(home, {
          distinct: [calling(...Array.from({ length: 85 }, (_, n) => write(`${n}/TODO`, brief))), 'Done.'],
          flood: [calling(...times(300, write('flood.txt'))), 'Done.'],
        })

        assert.deepEqual(endings(run), times(2, 'completed'))
        assert.equal(textsOf(requests.distinct[1], 'tool').length, 85)
        assert.deepEqual([incidents(home), textsOf(requests.flood[1], 'tool')], [['runaway-stream cut'], []])
        const placeOf = ({ session, channel, onset, offset }) => ({ session, channel, onset, offset })
        assert.deepEqual((await scan(home.path)).incidents.map(placeOf), home.journal().map(placeOf))
      })

      it('keeps maxTokens when the server reports no usage, and leaves a 429 to the backoff', async (t) => {
        const config = { maxTokens: 100_000, cutRetries: 1, retryModel: 'spare' }
        const home = await homeFor(t, { host, api, config })
        const busy = { status: 429, text: 'Too many requests' }
        const scenes = { budget: work, busy: [RUNAWAY, busy, busy, 'Done.'] }
        const { requests, ...run } = await play(home, scenes, { model: { reportsUsage: false } })

        assert.deepEqual(endings(run), ['LOOP_DETECTED', 'completed'])
        const tokensSent = requests.budget.reduce((sum, { body }) => sum + JSON.stringify(body).length / 4, 0)
        assert.ok(tokensSent > 60_000 && tokensSent < 140_000, `${tokensSent} tokens`)
        assert.deepEqual(requests.busy.map(settingsOf), ['main', ...times(3, 'spare')])
        const retries = home.sessions()[1].events.filter(({ type }) => type === 'llm/retry')
        assert.deepEqual(
          retries.map(({ data }) => [data.failure.code, data.delayMs > 0]),
          [['LOOP_DETECTED', false], ...times(2, ['RATE_LIMIT', true])],
        )
      })
    })
  }
}
