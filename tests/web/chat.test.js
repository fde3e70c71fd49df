/** Which events make one row in Chat, and what it says, without a browser. */
import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { rowsOf as rowsOfEvents } from './rows.js'

/** Without `loop`, as version 0.1.0 wrote it. */
const notice = (kind, loop) => ({
  type: 'user/message',
  data: {
    id: loop ? `unloop:${loop}:a1` : 'a1',
    source: { kind: 'plugin:dsh-unloop', summary: `${kind}: found: ${kind}` },
  },
})
const result = (text) => ({
  type: 'tool/result',
  data: { message: { role: 'tool', isError: true, content: [{ text }] } },
})
const REFUSAL = result('Error: [dsh-unloop] any words')
const STOP = { type: 'turn/end', data: { reason: { error: { code: 'LOOP_DETECTED' } } } }
const stop = (kind) => ({
  type: 'turn/end',
  data: { reason: { error: { code: 'LOOP_DETECTED', message: `[dsh-unloop] ${kind}: any words` } } },
})
const WORK = result('Error: no such file')

/** Each turn is a list of events, one a step, ten seconds apart. Gives the facts of each visible row. */
function rowsOf(turns, records = []) {
  const events = turns.flatMap((events, turn) =>
    events.flatMap((event, step) => [{ type: 'step/start', data: { turn, step } }, event]),
  )
  return rowsOfEvents(
    events.map((event, index) => ({ ...event, seq: index, time: (index + 1) * 5000 })),
    () => records,
  )
}

const outline = (turns) =>
  rowsOf(turns).map(({ action, counts }) => [action, ...counts.map(([, { count }]) => count)].join(' '))

describe('rows in Chat', () => {
  const [call, cut] = ['repeated-call', 'runaway-stream']
  const cases = {
    'a loop, as its kind changes': [
      [[notice(call, 1), notice('stalled-calls', 1), REFUSAL, STOP]],
      ['stop 2 1'],
    ],
    'two loops in a turn': [[[notice(call, 1), WORK, notice(call, 2)]], ['notice 1', 'notice 1']],
    'loops that overlap': [[[notice(call, 1), notice(cut, 2), notice(call, 1)]], ['notice 2', 'cut 1']],
    'a loop over goal rounds': [
      [[notice('repeated-output', 1)], [notice('repeated-output', 1)]],
      ['notice 2'],
    ],
    'a loop that opens with a refusal': [[[REFUSAL, notice(call, 1), REFUSAL]], ['deny 1 2']],
    'a stopped subagent amid a loop': [
      [[notice(call, 1), notice('stopped-subagent'), REFUSAL]],
      ['deny 1 1', 'notice 1'],
    ],
    'a stop long after a loop': [[[notice(call, 1), WORK, WORK, WORK, STOP]], ['notice 1', 'stop']],
    'a session of version 0.1.0': [
      [[notice(call), notice(call), REFUSAL, notice(cut), notice(cut), STOP], [notice(call)]],
      ['deny 2 1', 'stop 2', 'notice 1'],
    ],
    'what /unloop clean puts in the place of a reply': [
      [[{ ...notice(cut), surfaceOp: { op: 'replace' } }]],
      [],
    ],
    'a notice that is replaced by a copy without its quotation': [
      [[notice(cut, 1), { ...notice(cut, 1), surfaceOp: { op: 'replace' } }, notice(cut, 1)]],
      ['cut 2'],
    ],
    'a fold': [[[notice(call, 1), { ...notice(call, 1), surfaceOp: { op: 'replace' } }]], ['fold 1 1']],
    'a stop some rounds after its notice': [
      [[notice('repeated-output', 1)], [], [stop('repeated-output')]],
      ['stop 1'],
    ],
    'a budget that runs out amid a loop': [[[notice(call, 1), stop('over-budget')]], ['notice 1', 'stop']],
    'a note of ours that is no action': [[[notice('stopped')]], []],
    'an event of an unknown shape': [[[{ type: 'turn/end', data: {} }]], []],
  }
  for (const [name, [turns, rows]] of Object.entries(cases)) {
    it(name, () => assert.deepEqual(outline(turns), rows))
  }

  it("take the rest from the guard's record, found by its id or else by the time", () => {
    const records = [
      { id: 7, start: 0, end: 50_000, kind: call, did: { waits: 2, notices: 4 }, ending: 'recovered' },
      { id: 8, start: 0, end: 49_900, kind: 'over-budget', did: { stops: 1 } },
    ]
    const [loop, budget] = rowsOf([[notice(call, 7), WORK, WORK, WORK, STOP]], records)
    assert.deepEqual(loop.counts, [
      ['waitCount', { count: 2 }],
      ['noticeCount', { count: 4 }],
    ])
    assert.deepEqual([loop.kind, loop.story], [call, ['noticeMeans', 'recovered']])
    assert.deepEqual([budget.kind, budget.advice], ['over-budget', 'adviceBudget'])
  })
})
