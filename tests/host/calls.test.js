/** Loops of calls and healthy runs as the hosts really play them. tests/core has their other shapes. */
import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { scan } from '../cli/support/run.js'
import { assertCompleted, assertEnded } from '../support/checks.js'
import { calling, HOSTS, read, shell, times, write } from '../support/index.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, refusals, textsOf } from '../support/seen.js'

const POSIX = { skip: process.platform === 'win32' }
const FAILING = shell('echo "1 test failed"; exit 1')

const withArguments = (call, more) => ({ ...call, arguments: { ...call.arguments, ...more } })
const edit = (from, to) => ({
  name: 'edit',
  arguments: { file_path: 'notes.txt', old_string: from, new_string: to },
})

/** Plays `calls` round and round with no config, and expects a stop within `most` requests. */
async function assertEnds(t, most, calls, host) {
  const home = await homeFor(t, { host, files: ['notes.txt'] })
  const script = (_, index) => (index < 70 ? calling(calls[index % calls.length]) : 'Done.')
  const run = await home.ask('Make the tests pass', script)
  assertEnded(run)
  assert.ok(run.requests.length <= most, `${run.requests.length} requests`)
  assert.deepEqual(refusals(run.requests.at(-1)), [])
  return textsOf(run.requests.at(-1), 'tool')
}

describe('with no config, a model that ignores every notice is stopped', () => {
  for (const host of HOSTS) {
    it(`over a command that times out, on DSH ${host}`, async (t) => {
      const results = await assertEnds(t, 45, [withArguments(shell('sleep 20'), { timeoutMs: 50 })], host)
      assert.match(results.at(-1), /timed out|moved to background job/)
    })
  }

  it('over one failing call', (t) => assertEnds(t, 40, [FAILING]))

  it('over a cycle of three', (t) => assertEnds(t, 45, [read('notes.txt'), shell('ls'), FAILING], HOSTS[0]))

  it('over an edit that it makes and reverts', async (t) => {
    const home = await homeFor(t)
    const test = shell('cat notes.txt; exit 1')
    const cycle = times(15, edit('old', 'new'), test, edit('new', 'old'), test)
    const script = [write('notes.txt', 'old\n'), ...cycle].map((call) => calling(call))
    const run = await home.ask('Make the tests pass', script)

    assertEnded(run)
    assert.ok(run.requests.length <= 45, `${run.requests.length} requests`)
    assert.match(textsOf(run.requests[2], 'tool').at(-1), /updated/)
  })

  it('over a failure that names a new temporary folder', POSIX, async (t) => {
    const results = await assertEnds(t, 45, [shell('cat "$(mktemp -d)/rows.csv"')])
    assert.equal(new Set(results).size, results.length)
  })

  it('over a failing call after a short sleep', POSIX, (t) =>
    assertEnds(t, 60, [shell('sleep 0.3; echo "1 test failed"; exit 1')]),
  )
})

describe(
  'a goal whose rounds read the goal, look around and reword one excuse',
  { concurrency: true },
  () => {
    const openings = ['I cannot go on', 'Work has halted', 'There is no way forward', 'The release is on ice']
    const reasons = ['the token is missing', 'nobody has granted access', 'the registry wants a login']

    for (const host of new Set([HOSTS[0], HOSTS.at(-1)])) {
      it(`ends within 15 rounds on DSH ${host}`, async (t) => {
        const home = await homeFor(t, { host, files: ['notes.txt'] })
        const rounds = Array.from({ length: 30 }, (_, n) => [
          calling({ name: 'get_goal' }, [read('notes.txt'), shell('ls')][n % 2]),
          `${openings[n % 4]}, because ${reasons[n % 3]}. That makes ${n + 1} tries.`,
        ])
        const goal = { objective: 'Get the release out', maxGoalRounds: 30 }
        const run = await home.drive([{ goal }], rounds.flat())

        const ends = endings(run)
        assert.equal(ends.at(-1), 'LOOP_DETECTED')
        assert.ok(ends.length <= 15, `${ends.length} rounds`)
      })
    }
  },
)

describe('healthy runs, in deny mode', () => {
  it('a resumed session works through the list that it got before, and a scan agrees', POSIX, async (t) => {
    const files = Array.from({ length: 30 }, (_, n) => `${String(n + 1).padStart(4, '0')}.sql`)
    const home = await homeFor(t, { config: { mode: 'deny' }, files })
    const looks = ['ls', 'pwd', 'git --version', 'ls /', 'id', 'uname'].map((command) =>
      calling(shell(command)),
    )
    const listed = await home.ask('Which migrations are there?', [...looks, 'Shall I check them?'])
    const checks = files.map((file) => calling(shell(`grep -c DROP ${file}`)))
    const run = await home.drive([{ resume: listed.outcomes[0].session, say: 'Yes' }], [...checks, 'Done.'])

    assert.deepEqual([endings(run), run.requests.length], [['completed'], 31])
    assert.deepEqual([incidents(home), (await scan(home.path)).incidents], [[], []])
  })

  it('a program that runs a passing test 20 times gets its own result', async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' } })
    const { name, arguments: test } = shell('echo passed')
    const code = `let passes = 0
      for (let n = 0; n < 20; n++) passes += JSON.stringify(await tools.${name}(${JSON.stringify(test)})).includes('passed') ? 1 : 0
      return 'passes: ' + passes`
    const script = [calling({ name: 'run_code', arguments: { description: 'Test it', code } }), 'Done.']
    const run = await home.run('See whether the test is flaky', script, { env: { DSH_TOOLS_MODE: 'ptc' } })

    assertCompleted(run)
    assert.match(textsOf(run.requests[1], 'tool')[0], /passes: 20/)
    assert.deepEqual(incidents(home), [])
  })

  it('a run that waits for eight background jobs writes its report', POSIX, async (t) => {
    const home = await homeFor(t, { config: { mode: 'deny' } })
    const job = (n) => shell(`until test -f go-${n}; do sleep 0.05; done`)
    const jobs = Array.from({ length: 8 }, (_, n) => withArguments(job(n), { run_in_background: true }))
    const script = (request, index) => {
      if (index === 0) return calling(...jobs)
      const ended = textsOf(request, 'user').filter((text) => text.startsWith('background job')).length
      if (ended === 8) return request.messages.at(-1).role === 'tool' ? 'Done.' : calling(write('report.md'))
      // One job ends after each answer, and so starts a turn of its own.
      setTimeout(() => writeFileSync(join(home.workspace, `go-${ended}`), ''), 150)
      return 'Waiting for the other jobs.'
    }
    const run = await home.drive([{ say: 'Run the eight shards, then write a report', turns: 9 }], script)

    assert.deepEqual(endings(run), times(9, 'completed'))
    assert.ok(existsSync(join(home.workspace, 'report.md')))
    assert.deepEqual(incidents(home), [])
  })
})
