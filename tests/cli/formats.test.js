import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { LOOP, PLAN } from '../support/loops.js'
import { folderFor } from '../support/scratch.js'
import { frame, Log, readAgain, RUNAWAY_TEXT, START, troubled } from './support/logs.js'
import { scan, scanLog } from './support/run.js'

const CUT = 'runaway-stream cut'
const REPEAT = 'repeated-call notice'
const spanOf = ({ channel, onset, offset }) => ({ channel, onset, offset })

for (const version of [0, 1, 2, 3, 4]) {
  describe(`log format v${version}`, () => {
    const session = () => new Log(version).say('Fix the parser')

    it('gives each incident once, with the event that raised it, plain or in zstd frames', async (t) => {
      const log = troubled(version)
      const folder = folderFor(t, {
        [`plain/${log.name}`]: log,
        [`packed/${log.name}.zstd`]: Buffer.concat(log.lines().map(frame)),
      })
      const [plain, packed] = await Promise.all([scan(folder, 'plain'), scan(folder, 'packed')])

      assert.deepEqual(plain.found, [REPEAT, CUT])
      const [repeat, cut] = plain.incidents
      assert.equal(repeat.seq, log.events.findLast(({ type }) => type === 'tool/result').seq)
      assert.deepEqual([cut.session, cut.seq, cut.time], [log.header.id, log.seq, START + log.seq * 1000])
      assert.equal(cut.channel, 'reasoning')
      assert.ok(Math.abs(cut.onset - PLAN.length) < 3 * LOOP.length, `onset ${cut.onset}`)
      assert.equal(cut.afterCut, RUNAWAY_TEXT.length - cut.offset + 'Done.'.length)
      const { sessions, messages, calls, incidents, unreadable } = plain.summary
      assert.deepEqual([sessions, messages, calls, incidents, unreadable], [1, 7, 6, 2, 0])
      assert.equal(plain.status, 1)
      const withoutFile = ({ incidents }) => incidents.map((incident) => ({ ...incident, file: '' }))
      assert.deepEqual(withoutFile(packed), withoutFile(plain))
    })

    it('judges a reply that was never committed as it would a committed one', async (t) => {
      const parts = { text: `😀😀 ${RUNAWAY_TEXT}` }
      const committed = await scanLog(t, session().reply(parts))
      const retried = await scanLog(t, session().attempt(parts).reply({ text: 'Done.' }))
      const killed = await scanLog(t, session().attempt(parts, null))

      assert.deepEqual(committed.found, [CUT])
      assert.deepEqual(retried.incidents.map(spanOf), committed.incidents.map(spanOf))
      assert.deepEqual(killed.incidents.map(spanOf), committed.incidents.map(spanOf))
      assert.deepEqual([retried.summary.messages, retried.summary.attempts], [1, 1])
    })

    it('ends the turn when the retries run out', async (t) => {
      const log = session().times(3, (log) => log.attempt({ reasoning: RUNAWAY_TEXT }))
      assert.deepEqual((await scanLog(t, log)).found, [CUT, CUT, 'runaway-stream stop'])
    })

    it('sees runaway arguments that the token limit kept out of the message', async (t) => {
      const calls = [{ id: 'a', name: 'write', arguments: `{"content":"${'again and '.repeat(3000)}` }]
      const { incidents } = await scanLog(t, session().reply({ text: 'Writing.', calls }, 'max-tokens'))
      assert.deepEqual(
        incidents.map(({ channel }) => channel),
        ['arguments'],
      )
    })

    it('counts nothing that a fork, or a fork of a fork, inherited', async (t) => {
      const log = troubled(version)
        .fork()
        .reply({ text: RUNAWAY_TEXT })
        .fork()
        .say('Go on')
        .times(6, readAgain)
      const { found, summary } = await scanLog(t, log)
      assert.deepEqual(found, [REPEAT])
      assert.deepEqual([summary.messages, summary.calls], [6, 6])
    })

    it('takes a pruned result as forgotten, and not as a new one', async (t) => {
      const files = ['amber', 'birch', 'cedar', 'delta', 'ember', 'fjord']
      const readAll = (log, order) => {
        for (const file of order) log.call('read', { file_path: file }, `All about ${file}`)
        return log
      }
      const reread = (isPruned) => {
        const log = readAll(session(), files)
        const { seq, data } = log.events.at(-1)
        if (isPruned) log.result(data.message.source.callId, '[pruned]', { replaces: [seq, seq] })
        return scanLog(t, readAll(log, files.toReversed()))
      }
      assert.deepEqual((await reread(false)).found, ['stalled-calls notice'])
      assert.deepEqual((await reread(true)).found, [])
    })

    it('reads the history anew after a compaction, and after a second that covers the first', async (t) => {
      const summary = { kind: 'plugin', plugin: 'compaction' }
      const notes = (round) =>
        Array.from({ length: 30 }, (_, n) => `Fact ${round}.${n} is ${n * n}`).join('\n')
      const compacted = (coversNotes) => {
        const log = session()
        const first = log.seq
        const early = log.reply({ text: notes(1) }).seq
        const late = log.reply({ text: notes(2) + '\n' + notes(3) + '\n' + notes(4) + '\n' + notes(5) }).seq
        log.times(21, (log, n) => log.say(`Step ${n}`).reply({ text: 'Let me check.' }))
        const replacement = log.say('Summary', { source: summary, replaces: [first, early] }).seq
        if (coversNotes) log.say('Summary', { source: summary, replaces: [replacement, late] })
        return log.say('Go on').reply({ text: 'Done.' })
      }
      assert.deepEqual((await scanLog(t, compacted(false))).found, [])
      assert.deepEqual((await scanLog(t, compacted(true))).found, ['polluted-history notice'])
    })
  })
}

describe('a replay', () => {
  it('reads only the highest generation of a session, however its files are named to it', async (t) => {
    const folder = folderFor(t, {
      's/session.jsonl': troubled(0),
      's/session.v3.jsonl': troubled(3),
      's/session.v4.jsonl.zstd': frame(String(troubled(4))),
    })
    const sessions = async (...paths) =>
      (await scan(folder, ...paths)).incidents.map(({ session }) => session)
    assert.deepEqual(await sessions('.', 's', 's/session.jsonl'), ['session-v4', 'session-v4'])
    assert.deepEqual(await sessions('s/session.v3.jsonl'), ['session-v3', 'session-v3'])
  })

  it("counts calls nested in code mode, with or without their start events, but not as the model's", async (t) => {
    const log = new Log().say('Read it').times(6, (log, n) => {
      const call = { subCallId: `sub-${n}`, name: 'read', arguments: { file_path: 'a.txt' } }
      if (n % 2) log.add('tool/ptc-dispatch-start', call)
      log.add(n % 2 ? 'tool/ptc-dispatch' : 'tool/code-dispatch', { ...call, content: [], isError: false })
    })
    const { found, summary } = await scanLog(t, log)
    assert.deepEqual([found, summary.calls], [[], 6])
  })

  it('tells images apart by their references', async (t) => {
    const looking = async (id) => {
      const log = new Log().times(6, (log, n) => log.call('snap', {}, [{ type: 'image', id: id(n) }]))
      return (await scanLog(t, log)).found
    }
    assert.deepEqual(await looking(() => 'same'), [REPEAT])
    assert.deepEqual(await looking((n) => 'abcdef'[n]), [])
  })

  it('refuses calls and then stops in deny mode', async (t) => {
    const { found } = await scanLog(t, new Log().say('Go').times(16, readAgain), '--set', 'mode=deny')
    assert.deepEqual(found, [REPEAT, ...Array(3).fill('repeated-call deny'), 'repeated-call stop'])
  })

  it('starts its counts afresh where a session was resumed', async (t) => {
    const log = new Log().say('Go').times(5, readAgain).add('session/end-seed', {}).times(5, readAgain)
    assert.deepEqual((await scanLog(t, log)).found, [])
  })

  it("judges injected text by the log's own times", async (t) => {
    const log = new Log().times(3, (log) => log.say(PLAN, { source: { kind: 'plugin:memory' } }))
    assert.deepEqual((await scanLog(t, log)).found, ['duplicate-context notice'])
    log.events.forEach((event) => (event.time += event.seq * 100_000))
    assert.deepEqual((await scanLog(t, log)).found, [])
  })

  it('takes a sparse log from another tool: calls alone, no ids or steps, keys in any order', async (t) => {
    const log = new Log().times(11, readAgain)
    const dropped = new Set(['turn', 'step', 'surfaceOp', 'id', 'callId', 'toolCallId', 'seq', 'time'])
    const reverse = (_, value) =>
      value?.constructor === Object
        ? Object.fromEntries(
            Object.entries(value)
              .filter(([key]) => !dropped.has(key))
              .toReversed(),
          )
        : value
    const rows = [log.header, ...log.events.filter(({ type }) => type.startsWith('tool/'))]
    const { found, stderr } = await scanLog(t, rows.map((row) => JSON.stringify(row, reverse)).join('\n'))
    assert.deepEqual([found, stderr], [[REPEAT, 'repeated-call fold'], ''])
  })

  it('reports in the same order on any number of threads', async (t) => {
    const logs = Array.from({ length: 150 }, (_, n) => [
      `${n}.jsonl`,
      new Log(4, { id: `s${n}` }).times(n === 1 ? 8000 : 6, readAgain),
    ])
    const folder = folderFor(t, Object.fromEntries(logs))
    const [one, many] = [await scan(folder, '.', '--threads', '1'), await scan(folder, '.', '--threads', '7')]
    assert.ok(one.incidents.length > 1500, `${one.incidents.length} incidents`)
    assert.deepEqual(many.incidents, one.incidents)
    const most = process.env.DSH_UNLOOP_BUILD === 'wasm' ? 1 : 7
    assert.deepEqual([one.summary.threads, many.summary.threads], [1, most])
  })
})
