import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertCompleted, assertStopped, assertUpgrades } from '../support/checks.js'
import { calling, HOSTS, NEWEST, read, SAMPLE_HOSTS, shell, times, write } from '../support/index.js'
import { PLAN } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, faults, incidents, notices, textsOf } from '../support/seen.js'

const FAILING = { reasoning: PLAN, ...calling(shell('echo "1 test failed"; exit 1')) }
const failuresIn = (request) => textsOf(request, 'tool').filter((text) => text.startsWith('1 test')).length
const answers = ({ outcomes }) => outcomes.flatMap(({ command }) => command?.text ?? [])

/** What every provider demands: each call is followed by its result, and no result comes without its call. */
function assertPaired({ messages }) {
  const expected = messages.flatMap(({ role, calls = [] }) =>
    role === 'tool' ? [] : [role, ...calls.map(() => 'tool')],
  )
  assert.deepEqual(
    messages.map(({ role }) => role),
    expected,
  )
}

const setups = [
  ...HOSTS.map((host) => ({ host })),
  ...['openai-completions', 'anthropic-messages'].map((api) => ({ host: NEWEST, api })),
]
for (const { host, api } of setups) {
  it(`a fold leaves one round and one notice, on DSH ${host} ${api ?? ''}`, async (t) => {
    const home = await homeFor(t, { host, api, files: ['notes.txt'] })
    let folded
    const script = (request, index) => {
      if (index === 0) return calling(read('notes.txt'), write('plan.txt'))
      if (folded) return 'Done.'
      if (index < 3 || failuresIn(request) > 1) return FAILING
      folded = request
      return calling(write('fix.txt'))
    }
    const run = await home.drive([{ say: 'Make the tests pass' }, { command: '/unloop show 1' }], script)

    assert.deepEqual([endings(run), faults(run)], [['completed'], []])
    assert.deepEqual(incidents(home), ['repeated-call notice', 'repeated-call fold'])
    assertPaired(folded)
    assert.deepEqual(
      folded.messages.slice(0, -1),
      run.requests[2].messages,
      'all up to the first round stays',
    )
    const { text } = folded.messages.at(-1)
    assert.match(text, /^\[dsh-unloop\].* 11 times/)
    assert.doesNotMatch(text, /test failed/)
    assert.equal(answers(run)[0].split('exit 1').length - 1, 10)
    assert.equal(home.sessions()[0].events.filter(({ type }) => type === 'tool/call').length, 14)
    if (api) return

    const resume = run.outcomes[0].session
    const later = await home.drive(
      [{ resume, say: 'Sum up' }, { command: '/compact' }, { say: 'Finish' }],
      times(2, 'Done.'),
    )
    assert.deepEqual(endings(later), times(2, 'completed'))
    assert.equal(later.outcomes[1].command.kind, 'success', answers(later)[0])
    assert.deepEqual([later.requests[0], later.compactions[0]].map(failuresIn), [1, 1])
    await assertUpgrades(home)
  })
}

describe('a task that was stopped', () => {
  it('prints the command that resumes it, and then sees its loop folded and is told why', async (t) => {
    const home = await homeFor(t)
    const run = await home.run('Make the tests pass', () => FAILING)

    assertStopped(run)
    assert.equal(run.requests.length, 21)
    const [said] = run.stderr.match(/^dsh: LOOP_DETECTED.*/m)
    assert.doesNotMatch(said, /\/unloop|Settings/)
    assert.ok(said.includes(home.workspace))
    const [, id] = said.match(/dsh --profile headless --session-id (\S+) /)

    const resumed = await home.run(['--session-id', id, 'continue'], ['Done.'])
    assertCompleted(resumed)
    assert.equal(failuresIn(resumed.requests[0]), 1)
    const [note, ...more] = notices(resumed.requests[0])
    assert.match(note, /was stopped.*21 times.*20/)
    assert.deepEqual(more, [])
  })

  for (const host of HOSTS.filter((host) => host !== NEWEST)) {
    it(`names its session on DSH ${host}, and is still folded after an upgrade`, async (t) => {
      const home = await homeFor(t, { host })
      const run = await home.run('Make the tests pass', () => FAILING)

      assertStopped(run)
      assert.match(run.stderr, new RegExp(`LOOP_DETECTED.*${home.sessions()[0].header.id}.*web UI`))
      const [request] = await assertUpgrades(home)
      assertPaired(request)
      assert.deepEqual([failuresIn(request), notices(request).length], [1, 1])
    })
  }
})

for (const host of SAMPLE_HOSTS) {
  it(`/unloop clean folds the loops of a session that ran unguarded, on DSH ${host}`, async (t) => {
    const home = await homeFor(t, { host, guarded: false, files: ['a.txt', 'b.txt'] })
    const cycle = times(6, calling(read('a.txt')), calling(read('b.txt')))
    const script = [...times(9, FAILING), 'It fails.', ...cycle, calling(write('c.txt')), 'Done.']
    const past = await home.drive([{ say: 'Make the tests pass' }, { say: 'Compare the two' }], script)
    await home.install()

    const resume = past.outcomes[0].session
    const steps = [
      { resume, command: '/unloop clean' },
      { command: '/unloop clean confirm' },
      { say: 'Go on' },
    ]
    const run = await home.drive([...steps, { command: '/unloop clean' }], ['Done.'])

    assert.match(answers(run)[0], /- 1: 8 calls.*bash[^]*- 2: 10 calls.*read/)
    assert.match(answers(run)[2], /: 0\./)
    const [request] = run.requests
    assertPaired(request)
    assert.deepEqual(request.messages.flatMap(({ calls = [] }) => calls.map(({ name }) => name)).slice(1), [
      'read',
      'read',
      'write',
    ])
    assert.ok(textsOf(request, 'user').includes('Compare the two'))
    await assertUpgrades(home)
  })
}
