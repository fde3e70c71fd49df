import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { LOOP, PLAN, prose } from '../support/loops.js'
import { folderFor } from '../support/scratch.js'
import { Log, readAgain, RUNAWAY_TEXT, troubled } from './support/logs.js'
import { cli, loopsOf, scan, scanLog, taken } from './support/run.js'

const loopsIn = (t, log, ...args) => loopsOf(folderFor(t, { 'log.jsonl': log }), 'scan', '.', ...args)
const shown = async (t, logs, ...args) => (await cli(folderFor(t, logs), ['scan', '.', ...args])).stdout
const readOther = (log) => log.call('read', { file_path: 'b.txt' }, 'Something else altogether')
const REPEAT = 'repeated-call: the same call ran 6 times'

describe('a loop that nothing stopped', () => {
  const long = () => new Log().costing(1000).say('Go').times(300, readAgain).endTurn()

  it("is one entry, with its cost and what the default's stop would have saved", async (t) => {
    const { loops, summary, status } = await loopsIn(t, long())
    const [{ start, end, requests, tokens, estimatedTokens, did, would, wouldSave, ending }] = loops
    const stop = (await scanLog(t, long())).incidents.find(({ action }) => action === 'stop')
    const after = long().events.filter(({ type, seq }) => type === 'assistant/message' && seq >= stop.seq)

    // The first read brought something new.
    assert.deepEqual([loops.length, requests, tokens, estimatedTokens], [1, 299, 299_000, 0])
    assert.ok(end - start >= 298 * 3000 && end - start <= 300 * 3000, `${end - start} ms`)
    assert.deepEqual([taken(did), would.stops, ending], [{}, 1, 'ran-on'])
    assert.ok(Math.abs(wouldSave.requests - after.length) <= 1 && after.length > 250, `${wouldSave.requests}`)
    assert.equal(wouldSave.tokens, wouldSave.requests * 1000)
    assert.deepEqual([summary.loops, summary.ranOn, summary.tokens, status], [1, 1, 299_000, 1])
  })

  it('is a few lines for a person', async (t) => {
    const text = await shown(t, { 'log.jsonl': long().add('session/title', { title: 'Parser fix' }) })
    assert.match(
      text,
      /\n\nsession-v4 {2}Parser fix\n.*log\.jsonl\n {2}2026-01-02 03:04:\d\d {2}repeated-call {2}ran on\n/,
    )
    assert.match(
      text,
      /cost: +14 min \d+ s, 299 requests, 299,000 tokens\n.*did: nothing\n.*notices, 2 folds, 1 stop, saving 2\d\d requests/,
    )
    assert.match(
      text,
      /1 loop: 1 ran on\.\n.*99\.7% of all tokens[^]*the defaults: mode stop[^]*Would do: .* saving 2\d\d requests/,
    )
    assert.ok(text.split('\n').length < 24, text)
  })

  it('would not be stopped by a config that writes mode: remind', async (t) => {
    const { loops } = await loopsIn(t, long(), '--set', 'mode=remind')
    assert.deepEqual([loops.length, loops[0].would.stops, loops[0].wouldSave.requests], [1, 0, 0])
  })

  it('names a runaway reply that fell within it', async (t) => {
    const text = await shown(t, { 'log.jsonl': troubled(4) })
    assert.match(
      text,
      /repeated-call[^]*a\.txt\n +and runaway-stream: the reasoning.*\n +> .*Write it[^]*\n1 loop/,
    )
  })

  it('ends where the call brought something new, even if the replay would have refused it', async (t) => {
    const log = new Log().say('Go').times(50, readAgain)
    log.times(40, (log, n) => log.call('read', { file_path: 'a.txt' }, prose(n, 3)))
    for (const mode of ['deny', 'observe']) {
      const { loops } = await loopsIn(t, log, '--set', `mode=${mode}`)
      assert.deepEqual(
        loops.map(({ requests, ending }) => [Math.round(requests / 10), ending]),
        [[5, 'recovered']],
      )
    }
  })

  it('has its tokens marked as estimates if the log records no usage', async (t) => {
    const { loops } = await loopsIn(t, troubled(4))
    assert.ok(loops.every(({ tokens, estimatedTokens }) => tokens > 0 && estimatedTokens === tokens))
    assert.match(await shown(t, { 'log.jsonl': troubled(4) }), /cost:.* tokens \(estimated\)/)
  })

  it('would have saved the share of a runaway reply that followed the cut', async (t) => {
    const log = new Log().say('Go')
    log.usage = { inputTokens: 500, outputTokens: RUNAWAY_TEXT.length * 2 }
    log.reply({ text: RUNAWAY_TEXT }).endTurn()
    const [{ afterCut }] = (await scanLog(t, log)).incidents
    const [{ wouldSave, ending }] = (await loopsIn(t, log)).loops
    assert.deepEqual(
      [wouldSave.tokens, wouldSave.estimatedTokens, ending],
      [afterCut * 2, afterCut * 2, 'ran-on'],
    )
  })
})

for (const version of [0, 3, 4]) {
  describe(`what the live guard did, in format v${version}`, () => {
    const session = () => new Log(version).costing(1000).say('Go')
    const story = async (t, log, ...args) =>
      (await loopsIn(t, log, ...args)).loops.map(({ kind, did, ending }) => [kind, taken(did), ending])

    it('is the same whatever config is replayed', async (t) => {
      const log = session().times(6, readAgain).notice(REPEAT).times(4, readAgain)
      log.times(5, (log) => log.refusal('read', { file_path: 'a.txt' })).stop()
      for (const set of ['mode=deny', 'mode=remind', 'mode=observe', 'callDenyCount=99']) {
        const { loops } = await loopsIn(t, log, '--set', set)
        assert.deepEqual(
          loops.map(({ did, ending, requests }) => [taken(did), ending, requests]),
          [[{ notices: 1, refusals: 5, stops: 1 }, 'stopped', 14]],
        )
      }
    })

    it('shows a notice that worked, and one that the replay would not have sent', async (t) => {
      for (const runs of [3, 6]) {
        const { loops } = await loopsIn(t, readOther(session().times(runs, readAgain).notice(REPEAT)))
        const [{ outcomes, ending, requests, would, excerpt }] = loops
        assert.deepEqual(
          [taken(outcomes.notices), ending, requests],
          [{ recovered: 1 }, 'recovered', runs - 1],
        )
        assert.deepEqual([would.notices, excerpt.includes('a.txt')], [Number(runs === 6), true])
      }
    })

    it('shows each retry, even of a reply that was cut before the replay finds a loop', async (t) => {
      for (const reasoning of [RUNAWAY_TEXT, PLAN + LOOP.repeat(2)]) {
        const log = session().cut({ reasoning }).cut({ reasoning }).reply({ text: 'Done.' }).endTurn()
        log.say('Again').cut({ reasoning }).cut({ reasoning }).stop({ reasoning })
        const { summary } = await loopsIn(t, log)
        assert.deepEqual(await story(t, log), [
          ['runaway-stream', { cuts: 2 }, 'recovered'],
          ['runaway-stream', { cuts: 2, stops: 1 }, 'stopped'],
        ])
        assert.deepEqual(summary.outcomes.retries, { recovered: 1, relapsed: 2, stopped: 1 })
        assert.deepEqual(
          [summary.requests, summary.estimatedTokens, summary.wouldSave.tokens],
          [5, summary.tokens, 0],
        )
      }
    })

    it('shows a stop for a budget that the replay does not have', async (t) => {
      const log = readOther(session()).stop({}, '[dsh-unloop] Stopped this turn: maxRequests (1).')
      assert.deepEqual(await story(t, log), [['over-budget', { stops: 1 }, 'stopped']])
      assert.match(await shown(t, { 'log.jsonl': log }), /cost: .* 1 request, 1,000 tokens for the task/)
    })

    it('knows a stop by its mark, and one of an earlier release by what led up to it', async (t) => {
      const warned = () => session().times(6, readAgain).notice(REPEAT)
      const stops = [
        [warned(), 'over-budget: 已结束本轮', ['repeated-call ran-on', 'over-budget stopped']],
        [readOther(session()), 'stalled-calls: "grep maxTokens"', ['stalled-calls stopped']],
        [warned(), 'Stopped this turn: "grep maxTokens"', ['repeated-call stopped']],
      ]
      for (const [log, message, expected] of stops) {
        const { loops } = await loopsIn(t, log.stop({}, `[dsh-unloop] ${message}`))
        assert.deepEqual(
          loops.map(({ kind, ending }) => `${kind} ${ending}`),
          expected,
        )
      }
    })
  })
}

describe('scan', () => {
  it('does not judge what was written under /unloop off, until /unloop on or a restart', async (t) => {
    const chant = (log) => log.say('Chant').reply({ text: RUNAWAY_TEXT }).endTurn()
    const off = () => chant(new Log().add('command/run', { name: 'unloop', args: ' OFF' }))
    const ends = [
      (log) => log.add('command/run', { name: 'unloop', args: 'on' }),
      (log) => log.add('session/end-seed', {}),
    ]

    assert.match(
      await shown(t, { 'log.jsonl': off() }),
      /Not judged: 1 message written under \/unloop off\.\nNo loops/,
    )
    for (const end of ends) {
      const { incidents } = await scanLog(t, chant(end(off())))
      assert.equal(incidents.filter(({ kind }) => kind === 'runaway-stream').length, 1)
    }
  })

  it("puts subagents under their parent, and a person's fork beside it", async (t) => {
    const looping = (header) => new Log(4, header).say('Go').times(6, readAgain)
    const text = await shown(t, {
      'a.jsonl': looping({ id: 'grandchild', parentSession: 'child', origin: 'subagent' }),
      'b.jsonl': new Log(4, { id: 'fork', parentSession: 'boss' }).fork().say('Go').times(6, readAgain),
      'c.jsonl': looping({ id: 'child', parentSession: 'boss', origin: 'subagent' }),
      'd.jsonl': new Log(4, { id: 'boss' }),
      'e.jsonl': looping({ id: 'orphan', parentSession: 'gone', origin: 'subagent' }),
      'f.jsonl': looping({ id: 'circle', parentSession: 'circle', origin: 'subagent' }),
    })
    const headings = text.match(/^ *(boss|fork|subagent .*?)(?= {2}Go$|$)/gm)
    const family = ['boss', '    subagent child', '        subagent grandchild']
    assert.deepEqual(headings, [...family, 'subagent orphan of gone', 'subagent circle of circle', 'fork'])
  })

  it('lists every loop, however many there are', async (t) => {
    const log = new Log().times(5300, (log) =>
      log.say('Go').times(2, readAgain).notice(REPEAT).reply({ text: 'No.' }),
    )
    assert.equal((await shown(t, { 'log.jsonl': log })).match(/guard did: 1 notice/g).length, 5300)
  })
})

describe('scan --explain', () => {
  it('shows a loop of calls call by call, and a runaway reply line by line', async (t) => {
    const folder = folderFor(t, { 'log.jsonl': troubled(4) })
    const [plain, explained] = [await scan(folder, '.'), await scan(folder, '.', '--explain')]
    const [calls, reply] = explained.incidents.map(({ evidence }) => evidence)
    const { stdout } = await cli(folder, ['scan', '.', '--explain'])

    assert.equal(calls.decisions.filter((line) => line.includes('a.txt')).length, 6)
    assert.ok(
      reply.steps.at(-1).percent >= 100 && reply.steps.some(({ text }) => LOOP.includes(text.slice(0, 3))),
    )
    assert.deepEqual(
      explained.incidents.map((found) => ({ ...found, evidence: null })),
      plain.incidents.map((found) => ({ ...found, evidence: null })),
    )
    assert.match(
      stdout,
      /Evidence for the first notice.*(\n.*)+a\.txt[^]*Evidence for the first cut[^]*\d+% /,
    )
    assert.ok(stdout.includes(reply.reason), stdout)
  })
})
