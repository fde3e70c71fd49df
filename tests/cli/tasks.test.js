import assert from 'node:assert/strict'
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { jsonLines } from '../support/records.js'
import { folderFor } from '../support/scratch.js'
import { Log, readAgain, START } from './support/logs.js'
import { cli, scan, STEERING } from './support/run.js'

const DAY = 86_400_000
const task = (id, header, version = 4) =>
  new Log(version, { id, cwd: '/work', ...header }).costing(1000).say(`Do ${id}`)
const done = (log) => log.reply({ text: 'Done.' }).endTurn()
const overBudget = (log) => readAgain(log).stop({}, '[dsh-unloop] over-budget: Stopped.')

function later(log, days) {
  log.events.forEach((event) => (event.time += days * DAY))
  return log
}

const homeOf = (t, logs) =>
  folderFor(t, Object.fromEntries(logs.map((log) => [`sessions/p/${log.header.id}/${log.name}`, log])))

async function tasksOf(home, ...args) {
  const [told, again] = await Promise.all(
    ['incidents', 'scan'].map((command) => cli(home, [command, '--tasks', ...args])),
  )
  assert.deepEqual([told.stderr, again.stderr], ['', ''])
  return [told, again].map(({ stdout }) => jsonLines(stdout).slice(0, -1))
}

describe('the report by task', () => {
  it('tells how each ended, the unfinished first', async (t) => {
    const woken = { source: { kind: 'subagent-settled' } }
    const logs = {
      finished: done(task('a')),
      failed: task('b')
        .attempt({})
        .endTurn({ kind: 'error', error: { code: 'RATE_LIMIT' } }),
      cancelled: readAgain(task('c')).endTurn({ kind: 'aborted', reason: { kind: 'user' } }),
      'output-limit': task('d').reply({ text: 'So' }).endTurn({ kind: 'max-tokens' }),
      unended: readAgain(done(task('e')).say('More')),
      'wrapped-up': done(task('f').notice('over-budget: nearly gone')),
      budget: done(overBudget(task('g')).say('The subagent is done.', woken)),
    }
    const home = homeOf(t, [
      ...Object.values(logs),
      done(overBudget(task('h')).say('Go on')),
      new Log(4, { id: 'blank' }),
    ])
    for (const tasks of await tasksOf(home)) {
      assert.deepEqual(
        tasks.map(({ ending }) => ending),
        [...Object.keys(logs).slice(1), 'finished', 'finished'],
      )
    }
    const { stdout } = await cli(home, ['incidents'])
    assert.match(
      stdout,
      /^8 tasks, 6 unfinished\.\n.*\n.* failed: RATE_LIMIT +1 +0 +0 {2}Do b {2}\/work\n.*resume: cd \/work && /,
    )
  })

  it('gives a command only where the headless runner would take it, and as text', async (t) => {
    const logs = [
      task('quoted', { cwd: "/my work/it's $(x)" }),
      task('old', {}, 3),
      task('web', { agentPreset: 'standard' }),
      task('fork', { parentSession: 'web' }).fork().say('Go on'),
      task('steering', { cwd: '/a\x1b[2J' }),
    ]
    const home = homeOf(t, logs)
    const [tasks] = await tasksOf(home)
    assert.deepEqual(
      [tasks.length, ...tasks.flatMap(({ resume }) => resume ?? [])],
      [5, String.raw`cd '/my work/it'\''s $(x)' && dsh --profile headless --session-id quoted Continue`],
    )
    const { stdout } = await cli(home, ['scan'])
    assert.match(stdout, /resume: open web in the web UI/)
    assert.doesNotMatch(stdout, STEERING)
  })

  it('counts all of a task that was at work since a time, with subagents that were done before', async (t) => {
    const looping = (log) => done(log.times(8, readAgain))
    const logs = [
      looping(task('old')),
      later(looping(task('new')), 2),
      done(task('child', { parentSession: 'new' })),
    ]
    const home = homeOf(t, logs)
    for (const id of ['old', 'child']) {
      const written = new Date(START + DAY / 2)
      utimesSync(join(home, 'sessions/p', id, 'session.v4.jsonl'), written, written)
    }
    for (const tasks of await tasksOf(home, '--since', '2026-01-03 12:00')) {
      assert.deepEqual(
        tasks.map(({ session, requests, tokens }) => [session, requests, tokens]),
        [['new', 10, 10_000]],
      )
    }
    const { incidents, summary } = await scan(home, '--since', '2026-01-03 12:00')
    assert.deepEqual(
      [new Set(incidents.map(({ session }) => session)), summary.sessions],
      [new Set(['new']), 2],
    )
    assert.equal((await scan(home, '--since', '2026-01-09')).status, 0)
  })
})
