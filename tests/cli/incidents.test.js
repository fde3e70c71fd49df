import assert from 'node:assert/strict'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { jsonLines } from '../support/records.js'
import { folderFor } from '../support/scratch.js'
import { START } from './support/logs.js'
import { cli, loopsOf, STEERING } from './support/run.js'

const entry = (session, more) => ({
  version: 1,
  time: START,
  session,
  kind: 'repeated-call',
  action: 'deny',
  summary: 'the same call 10 times',
  excerpt: 'bash: ls',
  acted: true,
  ...more,
})
const ENTRIES = [entry('old'), entry('watched', { acted: false }), entry('new\x1b[2J', { excerpt: '\x9b2J' })]
const [older, ...current] = ENTRIES.map((entry) => `${JSON.stringify(entry)}\n`)
const JOURNAL = {
  'unloop/incidents.1.jsonl': older,
  'unloop/incidents.jsonl': current.join('{"version":1,"ti\n'),
}

const HOUR = 3_600_000
const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
const journalOf = (t, incidents, outcomes = []) =>
  folderFor(t, { 'unloop/incidents.jsonl': jsonl(incidents), 'unloop/outcomes.jsonl': jsonl(outcomes) })

const NO_COST = { requests: 0, tokens: 0, estimatedTokens: 0 }
const outcome = (session, loop, more) => ({
  version: 1,
  session,
  loop: {
    id: START,
    start: START,
    end: START + 90_000,
    kind: 'repeated-call',
    summary: 'again',
    excerpt: 'ls',
    ...NO_COST,
    afterStop: NO_COST,
    notices: 0,
    refusals: 0,
    cuts: 0,
    stops: 0,
    noticesThatWorked: 0,
    retriesThatWorked: 0,
    acted: true,
    ending: null,
    ...loop,
  },
  settled: [],
  ...more,
})

describe('incidents', () => {
  it('lists both files of the journal around a torn line', async (t) => {
    const { stdout, stderr, status } = await cli(folderFor(t, JOURNAL), ['incidents'])
    assert.match(
      stdout,
      /^old\n {2}2026-01-02 03:04:05 {2}repeated-call .*\n.*10 times\n.*bash: ls\n.*\n.*did: 1 refusal/m,
    )
    assert.match(stdout, /watched\n[^]*did: nothing\n.*would do: +1 refusal[^]*3 loops/)
    assert.doesNotMatch(stdout, STEERING)
    assert.match(stderr, /skipped 1 line of/)
    assert.equal(status, 0)
  })

  it('gives one entry a loop, with its cost and outcomes, and a subagent under its parent', async (t) => {
    const settled = (...outcomes) => outcomes.map((outcome) => ({ action: 'notice', raised: START, outcome }))
    const stopped = {
      notices: 3,
      stops: 1,
      requests: 31,
      tokens: 3100,
      estimatedTokens: 100,
      ending: 'stopped',
    }
    const folder = journalOf(
      t,
      [
        ...Array(3).fill(entry('child', { loop: START })),
        entry('boss', { kind: 'stopped-subagent', action: 'notice' }),
      ],
      [
        outcome('child', { notices: 2 }, { parent: 'boss', settled: settled('relapsed') }),
        outcome(
          'other',
          { start: START + 1, notices: 1, ending: 'recovered' },
          { settled: settled('recovered') },
        ),
        outcome('child', stopped, { parent: 'boss', settled: settled('relapsed', 'stopped') }),
      ],
    )
    const { stdout } = await cli(folder, ['incidents'])
    assert.match(stdout, /^boss\n\n {4}subagent child\n {6}2026.* stopped\n[^]*\nother\n.* ended\n/)
    assert.match(
      stdout,
      /1 min 30 s, 31 requests, 3,100 tokens \(100 of them estimated\)\n.*3 notices, 1 stop/,
    )
    assert.match(
      stdout,
      /2 loops: 1 ended, 1 stopped[^]*ended after 1 of 4, went on after 2, and was stopped after 1/,
    )
    const { loops } = await loopsOf(folder, 'incidents', '--session', 'boss')
    assert.deepEqual(
      loops.map(({ session, parent, requests }) => [session, parent, requests]),
      [['child', 'boss', 31]],
    )
  })

  it('groups the incidents of a journal that records no loops, and claims no cost for them', async (t) => {
    const notices = (from) =>
      Array.from({ length: 55 }, (_, n) => entry('s', { action: 'notice', time: from + n * 9000 }))
    const folder = journalOf(t, [...notices(START), ...notices(START + HOUR)])
    const { loops } = await loopsOf(folder, 'incidents')
    assert.deepEqual(
      loops.map(({ did, tokens, ending }) => [did.notices, tokens, ending]),
      [
        [55, undefined, null],
        [55, undefined, null],
      ],
    )
    assert.equal((await loopsOf(folder, 'incidents', '--last', '1')).loops[0].start, START + HOUR)
  })

  it('lets a script check the night', async (t) => {
    const ago = (hours, action, more) =>
      entry(`${hours}h`, { time: Date.now() - hours * HOUR, action, ...more })
    const folder = journalOf(t, [
      ago(30, 'stop', { acted: false }),
      ago(9, 'stop'),
      ago(7, 'cut'),
      ago(1, 'notice'),
      ago(0.1, 'wait'),
    ])
    const status = async (...args) => (await cli(folder, ['incidents', ...args])).status
    const checks = [
      [0, '--since', '8h', '--fail-on', 'stop'],
      [1, '--since', '10h', '--fail-on', 'stop'],
      [1, '--since', '10h', '--fail-on', 'stop', '--json', '--last', '1'],
      [1, '--since', '8H', '--fail-on', 'deny'],
      [0, '--since', '90m', '--fail-on', 'cut'],
      [1, '--since', '2 days', '--fail-on', 'stop', '--session', '30h'],
      [0, '--since', '10h'],
      [0, '--since', '30m', '--fail-on', 'any'],
      [1, '--since', '30m', '--fail-on', 'wait'],
      [0, '--since', '2h', '--fail-on', 'fold'],
      [2, '--fail-on', 'stpo'],
    ]
    for (const [expected, ...args] of checks) assert.equal(await status(...args), expected, args.join(' '))
    const { loops } = await loopsOf(folder, 'incidents', '--since', '8h')
    assert.deepEqual(
      loops.map(({ session }) => session),
      ['7h', '1h', '0.1h'],
    )
  })

  it("fails a session's check for a stop in any subagent under it", async (t) => {
    const stopped = { stops: 1, ending: 'stopped' }
    const folder = journalOf(
      t,
      [entry('grandchild', { action: 'stop', loop: START })],
      [outcome('grandchild', stopped, { parent: 'helper' }), outcome('helper', {}, { parent: 'boss' })],
    )
    const check = (...args) => cli(folder, ['incidents', '--fail-on', 'stop', '--session', ...args])
    const [boss, asJson, other] = [await check('boss'), await check('boss', '--json'), await check('other')]
    assert.deepEqual([boss.status, asJson.status, other.status], [1, 1, 0])
    assert.match(boss.stdout, /^ {8}subagent grandchild$/m)
  })

  it('takes a date for --since in local time, and refuses what could mean two things', async (t) => {
    const folder = journalOf(t, [entry('s')])
    const since = (when, TZ = 'UTC') =>
      cli(folder, ['incidents', '--since', when, '--fail-on', 'notice'], { TZ })
    const dates = ['2026-01-02', '2026-01-02 03:05', '2026-01-02T05:00:00+02:00']
    assert.deepEqual(await Promise.all(dates.map(async (date) => (await since(date)).status)), [1, 0, 1])
    if (process.platform !== 'win32') assert.equal((await since('2026-01-02 03:05', 'CST-8')).status, 1)
    for (const vague of ['8', '22:00', '22:00:00', 'yesterday']) {
      const { stderr, status } = await since(vague)
      assert.match(stderr, /such as 30m, 8h or 2d/)
      assert.equal(status, 2)
    }
  })

  it('narrows to a session or to the latest, as JSON too', async (t) => {
    const folder = folderFor(t, JOURNAL)
    const listed = async (...args) => jsonLines((await cli(folder, ['incidents', '--json', ...args])).stdout)
    assert.deepEqual(await listed('--session', 'atch'), [ENTRIES[1]])
    assert.deepEqual(await listed('--last', '2'), ENTRIES.slice(1))
  })

  it('says where it looked when there are none', async (t) => {
    const folder = folderFor(t)
    const { stdout, status } = await cli(folder, ['incidents'])
    const expected = `No incidents in ${join(folder, 'unloop', 'incidents.jsonl')}`
    assert.ok(stdout.replaceAll('\\', '/').startsWith(expected.replaceAll('\\', '/')), stdout)
    assert.equal(status, 0)
  })
})
