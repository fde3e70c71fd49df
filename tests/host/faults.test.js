import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { assertReopens } from '../support/checks.js'
import { calling, IS_EXHAUSTIVE, read, testPlugin, times } from '../support/index.js'
import { LONG_LOOP, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, faults, textsOf } from '../support/seen.js'

const REREAD = calling(read('large.txt'))
/** Between them these reach every hook. The first turn completes whether or not its loop is cut. */
const STEPS = [
  { say: 'Fix the parser' },
  { command: '/unloop' },
  { say: 'Go on', meanwhile: { afterUnits: 1, prune: true } },
  { command: '/compact' },
  { close: true },
]
const SCRIPT = [{ ...LONG_LOOP, ...REREAD }, ...times(4, REREAD), 'Done.', 'Done again.']

const ONE_FOR_EACH_HOOK =
  'Engine event recall fold pause request stream remains reply beforeCall afterCall command'.split(' ')
const OFF_THE_MAIN_PATH = ['workFor', 'subagentStopped', 'retryFailed']

async function faultyHome(t) {
  const home = await homeFor(t, {
    config: { mode: 'deny', callWarnCount: 2, callDenyCount: 3, debug: true },
  })
  writeFileSync(
    join(home.workspace, 'large.txt'),
    'A line long enough to fill the file quickly.\n'.repeat(300),
  )
  return home
}

/** Both turns complete with no request to spare, and each place reports its fault once. */
async function assertSurvives(home, cause, options) {
  const run = await home.drive(STEPS, SCRIPT, options)
  assert.deepEqual(endings(run), times(2, 'completed'))
  assert.equal(run.requests.length, SCRIPT.length)
  const reported = faults(run)
  assert.equal(new Set(reported).size, reported.length)
  for (const fault of reported) assert.ok(fault.includes(cause), fault)
  return reported
}

it('a panic in the addon costs no turn and no session', async (t) => {
  const { addon } = loadAddon()
  const home = await faultyHome(t)
  const members = (name) =>
    Object.getOwnPropertyNames(addon[name].prototype).map((key) => (key === 'constructor' ? name : key))
  const panicIn = (name) =>
    assertSurvives(home, `panic injected into ${name}`, { env: { DSH_UNLOOP_INJECT_PANIC: name } })

  const all = [...members('Engine'), ...members('AgentGuard')]
  for (const name of IS_EXHAUSTIVE ? all : ONE_FOR_EACH_HOOK) {
    // Only a request of the web UI asks for `loops` or `wait`, and that has no turn to lose.
    if ([...OFF_THE_MAIN_PATH, 'loops', 'wait'].includes(name)) continue
    await t.test(name, async () => assert.notDeepEqual(await panicIn(name), []))
  }
  await assertReopens(home)
})

for (const name of OFF_THE_MAIN_PATH) {
  it(`a panic in ${name} costs no turn of a goal that delegates`, async (t) => {
    const home = await homeFor(t, { config: { cutRetries: 1, retryReasoningEffort: 'extreme' } })
    const delegate = calling({ name: 'subagent', arguments: { description: 'Study', prompt: 'Study' } })
    const script = (request, index) => {
      if (textsOf(request, 'user').includes('Study')) return RUNAWAY
      return index === 0 ? delegate : 'Done.'
    }
    const run = await home.drive([{ goal: { objective: 'Fix the parser', maxGoalRounds: 1 } }], script, {
      env: { DSH_UNLOOP_INJECT_PANIC: name },
    })

    assert.deepEqual(new Set(endings(run)), new Set(['completed']))
    assert.equal(faults(run).length, 1)
    assert.match(faults(run)[0], new RegExp(`panic injected into ${name}`))
  })
}

it('a throw in a hook costs no turn and no session', async (t) => {
  const home = await faultyHome(t)
  const HOOKS_HIT = {
    now: ['agent/pre-step', 'llm/stream', 'session/event', 'the tool guard', 'tools/post-execute'],
    get: ['llm/stream'],
    append: ['adding a notice'],
    snapshotEvents: ['reading the history'],
  }
  for (const [breaks, hooks] of Object.entries(HOOKS_HIT)) {
    await t.test(`${breaks}() throws in ${hooks.join(', ')}`, async () => {
      const reported = await assertSurvives(home, `${breaks} was sabotaged`, {
        patch: [testPlugin('saboteur', { breaks })],
      })
      for (const hook of hooks)
        assert.ok(
          reported.some((fault) => fault.includes(hook)),
          reported.join('\n'),
        )
    })
  }
  await assertReopens(home)
})

it('retries end even when their notices cannot be added', async (t) => {
  const home = await homeFor(t)
  const run = await home.run('Fix the parser', times(9, RUNAWAY), {
    patch: [testPlugin('saboteur', { breaks: 'append' })],
  })

  assert.equal(run.status, 1)
  assert.match(run.stderr, /dsh: LOOP_DETECTED/)
  assert.equal(run.requests.length, 3)
})
