import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, it } from 'node:test'
import { assertUpgrades } from '../support/checks.js'
import { endless, SAMPLE_HOSTS, times } from '../support/index.js'
import { LONG_LOOP, LOOP, MARK, PLAN, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, ownWords } from '../support/seen.js'

const answers = ({ outcomes }) => outcomes.flatMap(({ command }) => (command ? [command] : []))
const KEPT_LOOP = 'Hmm, let me think again.\n'

for (const host of SAMPLE_HOSTS) {
  describe(`/unloop on DSH ${host}`, () => {
    it('shows the mode and the loops, after a restart too, and switches one session off and on', async (t) => {
      const home = await homeFor(t, { host })
      const steps = [
        { say: '修一下解析器' },
        { command: '/unloop' },
        { command: '/unloop off' },
        { say: 'Repeat yourself, please' },
        { command: '/unloop on' },
        { say: 'Fix the printer' },
        { command: '/unloop of' },
        { command: '/unloop off' },
        { fresh: true, say: 'Fix the lexer' },
      ]
      const run = await home.drive(steps, [RUNAWAY, 'Done.', LONG_LOOP, ...times(2, RUNAWAY, 'Done.')])

      assert.deepEqual(endings(run), times(4, 'completed'))
      assert.deepEqual(
        run.requests.map(({ closedByClient }) => closedByClient),
        [true, false, false, true, false, true, false],
      )
      const [status, off, on, typo] = answers(run)
      assert.match(status.text, /stop.*循环：1 个.*\n- 失控的回复.*已结束.*\n.*1 次请求.*估算.*截断 1 次/)
      assert.match(off.text, /已对本会话关闭/)
      assert.match(on.text, /is on/)
      assert.equal(typo.kind, 'error')
      assert.match(typo.text, /clean confirm/)

      const resume = run.outcomes[0].session
      const restarted = await home.drive(
        [
          { resume, command: '/unloop' },
          { command: '/unloop show 2' },
          { command: '/unloop clean' },
          { say: '继续' },
        ],
        ['Done.'],
      )
      const [again, shown, listed] = answers(restarted)
      assert.match(again.text, /is on.*Loops: 2\.[^]*After cuts: the repetition ended after 2 of 2/)
      assert.ok(shown.text.includes(PLAN + LOOP))
      assert.match(listed.text, /sees: 0\./, 'what was written under /unloop off was wanted')
      assert.deepEqual(notices(restarted.requests[0]), notices(run.requests[4]))

      rmSync(dirname(home.journalPath), { recursive: true })
      const [fromLog] = answers(await home.drive([{ resume, command: '/unloop' }], []))
      assert.match(fromLog.text, /循环：2 个/)
    })

    it('cleans a polluted session, which then resumes, compacts and migrates', async (t) => {
      const home = await homeFor(t, { host, guarded: false })
      const withCall = { reasoning: endless(KEPT_LOOP, { cap: 5000 }), ...MARK }
      const past = [{ say: 'Fix the parser' }, { say: 'Leave a mark' }, { say: 'Fix the printer' }]
      const polluted = await home.drive(past, [LONG_LOOP, withCall, 'The mark is made.', LONG_LOOP])
      const resume = polluted.outcomes[0].session
      const logged = home.sessions()[0].events
      await home.install()

      const steps = [
        { resume, command: '/unloop clean' },
        { say: 'Go on' },
        { command: '/unloop clean confirm' },
        { say: 'And on' },
        { command: '/unloop show 1' },
      ]
      const cleaning = await home.drive(steps, ['Going on.', 'Done.'])

      const [list, confirmed, shown] = answers(cleaning)
      assert.equal(list.text.match(/^- /gm).length, 3)
      assert.equal(confirmed.kind, 'success', confirmed.text)
      assert.ok(ownWords(cleaning.requests[0]).includes(LOOP), 'listing hides nothing')
      assertClean(cleaning.requests[1])
      assert.ok(shown.text.includes(LOOP.repeat(900)) && shown.text.endsWith(LONG_LOOP.text))
      assert.deepEqual(home.sessions()[0].events.slice(0, logged.length), logged)

      const compacting = await home.drive(
        [{ resume, say: 'Sum up' }, { command: '/compact' }, { say: 'Finish' }],
        ['All is well.', 'Done.'],
      )

      assert.deepEqual(endings(compacting), times(2, 'completed'))
      assert.equal(answers(compacting)[0].kind, 'success', answers(compacting)[0].text)
      assertClean(compacting.requests[0])
      assertClean(compacting.compactions[0])

      const [migrated] = await assertUpgrades(home)
      assert.ok(!ownWords(migrated).includes(LOOP))
    })
  })
}

describe('/unloop during a turn', () => {
  it('off lets the reply that is streaming run on', async (t) => {
    const home = await homeFor(t)
    const steps = [{ say: 'Repeat yourself', meanwhile: { afterUnits: 20, command: '/unloop off' } }]
    const run = await home.drive(steps, [LONG_LOOP])

    assert.deepEqual(endings(run), ['completed'])
    assert.deepEqual(incidents(home), [])
  })

  it('clean confirm hides nothing', async (t) => {
    const home = await homeFor(t, { config: { cutStreams: false } })
    const meanwhile = { afterUnits: 3, command: '/unloop clean confirm' }
    const run = await home.drive(
      [{ say: 'Fix the parser' }, { say: 'Leave a mark', meanwhile }],
      [LONG_LOOP, { text: 'Marking.', ...MARK }, 'Done.'],
    )

    assert.deepEqual(endings(run), times(2, 'completed'))
    assert.equal(home.sessions()[0].events.find(({ type }) => type === 'command/done').data.kind, 'error')
    assert.ok(ownWords(run.requests[2]).includes(LOOP))
  })
})

function assertClean(request) {
  const words = ownWords(request)
  assert.ok(!words.includes(LOOP), 'the loops without calls are hidden')
  assert.ok(words.includes(KEPT_LOOP), 'the loop that made a call stays')
  assert.ok(words.includes('The mark is made.'), 'sound replies stay')
  const kept = notices(request).filter((text) => text.includes('hidden'))
  assert.equal(kept.length, 2)
  for (const text of kept) assert.ok(text.includes(PLAN.trim()) && text.endsWith(LONG_LOOP.text), text)
}
