/** Plays varied sessions on a real host. Chat, /unloop, the journal, scan and study must tell one true story of each. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { assertCompleted } from '../support/checks.js'
import { byPrompt, calling, Home, SAMPLE_HOSTS, shell, testPlugin, times } from '../support/index.js'
import { LOOP, MARK, prose, RUNAWAY } from '../support/loops.js'
import { jsonLines } from '../support/records.js'
import { faults } from '../support/seen.js'
import { rowsOf } from '../web/rows.js'
import { cli, loopsOf, taken } from './support/run.js'

const run = (command) => calling(shell(command))
const FAIL = run('node -e "process.exit(3)"')
const POLL = run(`node -p "fs.appendFileSync('p', 'x'), fs.statSync('p').size > 8 ? 'ready' : 'busy'"`)
const SLOW = run('node -e "for (const t = Date.now(); Date.now() - t < 400; ); process.exit(4)"')
const DELEGATE = calling({ name: 'subagent', arguments: { description: 'Help', prompt: 'Help out' } })
const CHANT = 'I will check it again.\n'.repeat(50)
/** Longer than a runaway reply gets, so that Stop falls in the retry. */
const RETRY = prose(1, 150)
const stopAt = (afterUnits) => ({ meanwhile: { afterUnits, cancel: true } })
const hanging = (text) => ({ text: [text, { pauseMs: 300 }, prose(9, 5)] })

/** Each has its replies, how its task ends, its loops, and perhaps a config, more steps, and a turn after a restart. */
const SCENES = {
  'is stopped': { replies: times(60, FAIL), task: 'loop', loops: ['repeated-call stopped'] },
  'leaves a loop': {
    replies: [...times(8, FAIL), MARK, 'Done.'],
    task: 'finished',
    loops: ['repeated-call recovered'],
    runs: 8,
  },
  'polls until it is done': {
    replies: [...times(9, POLL), 'Done.'],
    task: 'finished',
    loops: ['repeated-call recovered'],
  },
  'is refused': {
    config: { mode: 'deny' },
    replies: times(60, FAIL),
    task: 'loop',
    loops: ['repeated-call stopped'],
  },
  'is only reminded': {
    config: { mode: 'remind' },
    replies: [...times(28, FAIL), 'I give up.'],
    task: 'finished',
    loops: ['repeated-call recovered'],
    runs: 28,
  },
  'is cut and answers': {
    replies: [RUNAWAY, 'Done.'],
    task: 'finished',
    loops: ['runaway-stream recovered'],
  },
  'is cut to the end': { replies: times(9, RUNAWAY), task: 'loop', loops: ['runaway-stream stopped'] },
  'has Stop pressed in a call': {
    replies: times(9, SLOW),
    task: 'cancelled',
    loops: ['repeated-call ran-on'],
  },
  'has Stop pressed in a retry': {
    replies: [RUNAWAY, hanging(RETRY)],
    say: stopAt(RETRY.length),
    task: 'cancelled',
    loops: ['runaway-stream ran-on'],
  },
  'has Stop pressed in a retry that repeats': {
    replies: [RUNAWAY, hanging(RETRY + LOOP.repeat(9))],
    say: stopAt(RETRY.length + LOOP.length * 9),
    task: 'cancelled',
    loops: ['runaway-stream ran-on'],
  },
  'repeats itself with the guard off': {
    first: [{ command: '/unloop off' }],
    replies: [CHANT],
    afterwards: [{ command: '/unloop on' }],
    later: 'Fine.',
    task: 'finished',
    loops: [],
  },
  'pollutes its history': {
    config: { cutStreams: false },
    replies: [CHANT],
    later: 'Fine.',
    task: 'finished',
    loops: ['dense-output ran-on'],
    // The defaults would have cut it.
    replayed: { kind: 'runaway-stream' },
  },
  'runs out of budget amid a loop': {
    config: { maxRequests: 8 },
    replies: times(20, FAIL),
    task: 'budget',
    loops: ['repeated-call ran-on', 'over-budget stopped'],
  },
  'is failed by the provider': { replies: [MARK, { status: 400 }], task: 'failed', loops: [] },
  'has a subagent that loops': {
    replies: [DELEGATE, ...times(3, 'Done.')],
    say: { settle: true },
    task: 'finished',
    loops: [],
  },
}
const NAMES = Object.keys(SCENES)
const ENDINGS = { recovered: 'ended', stopped: 'stopped', 'ran-on': 'ran on' }

const story = ({ kind, ending, requests, tokens, estimatedTokens, did, outcomes }) => ({
  kind,
  ending,
  cost: [requests, tokens, estimatedTokens],
  did: taken(did),
  outcomes,
})

for (const host of SAMPLE_HOSTS) {
  describe(`the account of a session on DSH ${host}`, () => {
    let home, ids, answers, requests, journal, scanned, tasks

    before(async () => {
      home = await Home.create({ host })
      const lists = Object.fromEntries(NAMES.map((name) => [name, SCENES[name].replies]))
      const steps = Object.entries(SCENES).flatMap(
        ([name, { config = {}, first = [], say, afterwards = [] }]) => [
          { fresh: true, row: { config } },
          ...first,
          { say: name, ...say },
          ...afterwards,
          { close: true },
        ],
      )
      const patch = [
        testPlugin(new URL('support/impatient.js', import.meta.url), { marker: 'Date.now', nth: 7 }),
      ]
      const played = await home.drive(steps, byPrompt({ ...lists, 'Help out': [RUNAWAY, 'Helped.'] }), {
        patch,
        timeoutMs: 300_000,
      })
      ids = [...new Set(played.outcomes.map(({ session }) => session))]
      const reopen = ids.flatMap((resume, index) => [
        { resume, say: SCENES[NAMES[index]].later && 'Go on' },
        { command: '/unloop' },
      ])
      const reopened = await home.drive(reopen, () => 'Fine.')
      assert.deepEqual([...faults(played), ...faults(reopened)], [])
      answers = reopened.outcomes.flatMap(({ command }) => command?.text ?? [])
      requests = [...played.requests, ...reopened.requests]
      journal = (await loopsOf(home.path, 'incidents')).loops
      scanned = (await loopsOf(home.path, 'scan')).loops
      tasks = jsonLines((await cli(home.path, ['incidents', '--tasks'])).stdout).slice(0, -1)
    })
    after(() => home.remove())

    for (const [index, name] of NAMES.entries()) {
      it(`that ${name}`, () => {
        const [id, scene] = [ids[index], SCENES[name]]
        const own = (loops) => loops.filter(({ session }) => session === id)
        const loops = own(journal)
        assert.deepEqual(
          loops.map(({ kind, ending }) => `${kind} ${ending}`),
          scene.loops,
        )
        assert.deepEqual(
          own(scanned).map(story),
          loops.map((loop) => story({ ...loop, ...scene.replayed })),
        )

        const sessions = home
          .sessions()
          .filter(({ header }) => [header.id, header.parentSession].includes(id))
        const sent = requests.filter(({ session }) => sessions.some(({ header }) => header.id === session))
        const task = tasks.find(({ session }) => session === id)
        const all = journal.filter(
          ({ session, parent, kind }) => [session, parent].includes(id) && kind !== 'over-budget',
        )
        assert.deepEqual(
          [task.title, task.folder, task.ending, task.requests, task.loops],
          [name, home.workspace, scene.task, sent.length, all.length],
        )
        const budget = loops.find(({ kind }) => kind === 'over-budget')
        if (budget) assert.deepEqual([budget.requests, budget.tokens], [task.requests, task.tokens])

        const { events } = sessions[0]
        const count = (type) => events.filter((event) => event.type === type).length
        const runs = scene.runs ?? (scene.task === 'loop' && count('tool/call') - loops[0].did.refusals)
        for (const { summary } of runs ? [...loops, ...own(scanned)] : [])
          assert.match(summary, new RegExp(` ${runs} times`))
        for (const { summary } of loops) assert.doesNotMatch(summary, /density 0%/)

        assert.match(answers[index], new RegExp(`Loops: ${all.length}\\.`))
        for (const { ending, requests, tokens } of loops) {
          const cost = `${requests} requests?, ${tokens.toLocaleString('en')} tokens`
          assert.match(answers[index], new RegExp(`ago, ${ENDINGS[ending]}.*\\n.*${cost}`))
        }

        // As the route `loops` answers, also for a branch, which has these events under another id.
        const engine = new (loadAddon().addon.Engine)(home.path)
        for (const session of [id, 'a-branch']) {
          const rows = rowsOf(events, (marks) => JSON.parse(engine.loops(session, marks)))
          const shown = rows.filter(({ record }) => record && record.kind !== 'polluted-history')
          const acted = loops.filter(
            ({ did, kind }) => Object.keys(taken({ ...did, waits: 0 })).length && kind !== 'dense-output',
          )
          assert.deepEqual(
            shown.map(({ record }) => story(record)),
            acted.map(story),
          )
          assert.deepEqual(
            shown.map(({ action }) => action === 'stop'),
            acted.map(({ ending }) => ending === 'stopped'),
          )
        }
      })
    }

    it('adds up alike in incidents, scan and study', async () => {
      const page = join(home.root, 'report.html')
      const outputs = [['incidents'], ['scan'], ['study', '--html', page]].map((args) => cli(home.path, args))
      const [incidents, scan, study] = (await Promise.all(outputs)).map(({ stdout }) => stdout)
      const totals = (text) =>
        text.match(/^\d+ loops: .*(\n {2}.*)+/m)[0].replace(/loops: +[^,]*,|; [\d.]+% of all tokens/g, '')
      assert.deepEqual([totals(scan), totals(study)], [totals(incidents), totals(incidents)])
      assert.equal(scan.split('\n\n')[0], incidents.split('\n\n')[0])
      assert.match(
        incidents,
        /^15 tasks, 8 unfinished\.\n.*\n(.*(stopped|cancelled|failed).*\n +resume: .*\n){8}(.* finished .*\n){7}\n/,
      )
      assert.doesNotMatch(
        incidents + scan + study + readFileSync(page, 'utf8'),
        /saved:|worked|>recovered|Polluted history|polluted-history/,
      )
    })

    it('gives a command that resumes a stopped task, where the host has one', async () => {
      const { resume } = tasks.find(({ session }) => session === ids[0])
      if (home.sessions()[0].header.version < 4) return assert.equal(resume, null)
      assert.equal(resume, `cd ${home.workspace} && dsh --profile headless --session-id ${ids[0]} Continue`)
      assertCompleted(await home.run(['--session-id', ids[0], 'Continue'], ['Done.']))
      const { stdout } = await cli(home.path, ['scan', '--tasks'])
      assert.equal(jsonLines(stdout).find(({ session }) => session === ids[0]).ending, 'finished')
    })
  })
}
