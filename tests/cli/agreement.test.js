import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { calling, endless, HOSTS, read, shell, times, write } from '../support/index.js'
import { LONG_LOOP, MARK, PLAN, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { incidents } from '../support/seen.js'
import { cli, loopsOf, scan } from './support/run.js'

const reading = (file) => calling(read(file))
const SHARED = ['session', 'kind', 'action', 'summary', 'excerpt', 'channel', 'onset', 'offset']
const OF_LOOPS = ['session', 'parent', 'kind', 'summary', 'requests', 'tokens', 'did', 'outcomes', 'ending']
const shared = (list) => list.map((incident) => SHARED.map((field) => incident[field]))
const bySession = (list) => list.toSorted((a, b) => a.session.localeCompare(b.session))

async function assertAgrees(home, ...args) {
  const replayed = await scan(home.path, ...args)
  assert.equal(replayed.stderr, '')
  assert.deepEqual(shared(bySession(replayed.incidents)), shared(bySession(home.journal())))
  const told = async (...command) =>
    bySession((await loopsOf(home.path, ...command)).loops).map((loop) =>
      OF_LOOPS.map((field) => loop[field]),
    )
  assert.deepEqual(await told('scan', ...args), await told('incidents'))
}

for (const host of HOSTS) {
  describe(`a replay of what DSH ${host} wrote`, () => {
    it('finds what the plugin observed', async (t) => {
      const files = ['a.txt', 'b.txt']
      const home = await homeFor(t, { host, config: { mode: 'observe' }, compressedLogs: true, files })
      const rows = Array.from({ length: 2500 }, (_, n) =>
        `row ${n} of the export holds ${n * 7919}`.padEnd(39),
      )
      writeFileSync(join(home.workspace, 'big.txt'), rows.join('\n'))
      const same = `${PLAN}I have looked at it once more, and nothing else needs to change.`
      const scenes = [
        ['Dump the export', [...times(6, calling(shell('cat big.txt'))), 'Dumped.']],
        ['Compare them', [...times(4, reading('a.txt'), reading('b.txt')), 'Compared.']],
        ['Fix the parser', [LONG_LOOP]],
        ['继续修解析器', [{ text: endless('好😀。写。执行。\n', { intro: PLAN, cap: 6000 }) }]],
        ['Say it', [reading('a.txt'), ...times(3, { ...reading('a.txt'), text: same }), 'Said.']],
        ['Write it', [calling(write('c', 'and so on, '.repeat(2500))), 'Written.']],
      ]
      const steps = scenes.map(([say]) => ({ say }))
      await home.drive(
        steps,
        scenes.flatMap(([, replies]) => replies),
      )

      const cut = 'runaway-stream cut'
      const expected = ['repeated-call notice', 'call-cycle notice', cut, cut, 'repeated-output notice', cut]
      assert.deepEqual(incidents(home), expected)
      await assertAgrees(home)
      assert.match(
        (await cli(home.path, ['incidents'])).stdout,
        /6 loops[^]*did: +nothing\nWhere the guard only observed/,
      )
    })

    it('finds the cuts, refusals and stop that the plugin made', async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'deny' }, compressedLogs: true })
      await home.run('Fix the parser', [RUNAWAY, ...times(15, MARK)])

      assert.deepEqual(
        [incidents(home).at(0), incidents(home).at(-1)],
        ['runaway-stream cut', 'repeated-call stop'],
      )
      await assertAgrees(home, '--config', home.patchPath)
    })

    it('leaves a program’s calls alone, and counts nothing twice after a fork, a compaction and a resume', async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'observe' }, files: ['a.txt'] })
      const run = (code) => calling({ name: 'run_code', arguments: { description: 'Run', code } })
      const reads = run("for (let n = 0; n < 6; n++) await tools.read({ file_path: 'a.txt' })")
      const fork = run(
        "await tools.subagent_fork({ description: 'Check', prompt: 'Check it', run_in_background: false })",
      )
      const options = { env: { DSH_TOOLS_MODE: 'ptc' } }
      const steps = [{ say: 'Read it' }, { say: 'Fork' }, { command: '/compact' }, { say: 'Go on' }]
      // The fork runs in the background, so the parent's reply is held until the fork has finished.
      const [ofParent, ofFork] = [[reads, LONG_LOOP, fork], [reads]]
      let parent, finish
      const forkFinished = new Promise((resolve) => (finish = resolve))
      let replies = 0
      const script = async ({ session }) => {
        replies++
        parent ??= session
        const planned = (session === parent ? ofParent : ofFork).shift()
        if (planned) return planned
        if (session === parent) await forkFinished
        else setTimeout(finish, 1500)
        return `Reply ${replies}.`
      }
      const { outcomes } = await home.drive(steps, script, options)
      await home.drive([{ resume: outcomes[0].session, say: 'Once more' }], [reads, 'Read.'], options)

      assert.equal(outcomes[2].command.kind, 'success', outcomes[2].command.text)
      assert.equal(home.sessions().length, 2)
      // The fork's own guard met the loop that it inherited, which a replay reports only where it happened.
      const own = home.journal().filter(({ kind }) => kind !== 'polluted-history')
      const { incidents: replayed, summary } = await scan(home.path)
      assert.deepEqual(
        own.map(({ kind }) => kind),
        ['runaway-stream'],
      )
      assert.deepEqual(shared(bySession(replayed)), shared(bySession(own)))
      assert.equal(summary.messages, replies + 2)
    })
  })
}
