import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, it } from 'node:test'
import { assertCompleted } from '../support/checks.js'
import { calling, HOSTS, read, testPlugin, times } from '../support/index.js'
import { LONG_LOOP, RUNAWAY } from '../support/loops.js'
import { readJsonLines } from '../support/records.js'
import { homeFor } from '../support/scratch.js'
import { faults, notices, PREFIX } from '../support/seen.js'

const files = ['notes.txt']
const REREADS = times(6, calling(read('notes.txt')))
const TWO_INCIDENTS = [RUNAWAY, ...REREADS, 'Done.']

/** Runs beside a plugin that listens, and adds what it heard and what dsh-unloop logged. */
async function overhear(home, script, options) {
  const [events, log] = ['events.jsonl', 'host.log'].map((name) => join(home.root, name))
  const run = await home.run('Fix the parser', script, {
    patch: [testPlugin('listener', { events, ...options }), testPlugin('log-copy', { file: log })],
  })
  return {
    ...run,
    heard: readJsonLines(events),
    logged: readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line.includes(PREFIX)),
  }
}

describe('an incident reaches the journal, the log and other plugins', () => {
  for (const [index, mode] of ['deny', 'remind', 'observe'].entries()) {
    const host = HOSTS[index % HOSTS.length]

    it(`in mode ${mode} on DSH ${host}`, async (t) => {
      const home = await homeFor(t, { host, files, config: { mode } })
      const started = Date.now()
      const run = await overhear(home, [
        { ...LONG_LOOP, ...calling(read('missing.txt')) },
        ...REREADS,
        'Done.',
      ])

      assertCompleted(run)
      const journal = home.journal()
      const common = { version: 1, session: home.sessions()[0].header.id, acted: mode !== 'observe' }
      assert.deepEqual(
        journal.map(({ version, session, acted, kind, action }) => ({
          version,
          session,
          acted,
          kind,
          action,
        })),
        [
          { ...common, kind: 'runaway-stream', action: 'cut' },
          { ...common, kind: 'repeated-call', action: 'notice' },
        ],
      )
      const [cut, repeated] = journal
      assert.equal(cut.channel, 'reasoning')
      assert.ok(cut.onset < cut.offset && cut.offset <= run.requests[0].streamed)
      assert.match(repeated.excerpt, /notes\.txt/)
      assert.ok(started <= cut.time && cut.time <= repeated.time && repeated.time <= Date.now())
      if (process.platform !== 'win32') assert.equal(statSync(home.journalPath).mode & 0o077, 0)

      assert.deepEqual(run.heard, journal)
      const lines = [new RegExp(`guarding.*${mode}`), /runaway-stream/, /repeated-call/]
      if (process.env.DSH_UNLOOP_BUILD === 'wasm') lines.unshift(/using the WebAssembly build/)
      assert.equal(run.logged.length, lines.length)
      lines.forEach((line, n) => assert.match(run.logged[n], line))
    })
  }
})

describe('the journal', () => {
  it('can be turned off, which other plugins do not notice', async (t) => {
    const home = await homeFor(t, { files, config: { journal: false } })
    const run = await overhear(home, TWO_INCIDENTS)

    assertCompleted(run)
    assert.equal(run.heard.length, 2)
    assert.ok(!existsSync(dirname(home.journalPath)))
  })

  it('goes on after a line that a crash cut short', async (t) => {
    const home = await homeFor(t, { files })
    mkdirSync(dirname(home.journalPath))
    writeFileSync(home.journalPath, '{"version":1,"ki')
    assertCompleted(await home.run('Fix the parser', TWO_INCIDENTS))

    const [, ...lines] = readFileSync(home.journalPath, 'utf8').trim().split('\n')
    assert.deepEqual(
      lines.map((line) => JSON.parse(line).kind),
      ['runaway-stream', 'repeated-call'],
    )
  })

  it('records how each incident turned out, apart from the incidents', async (t) => {
    const home = await homeFor(t, { files })
    const run = await overhear(home, TWO_INCIDENTS)

    const updates = readJsonLines(join(dirname(home.journalPath), 'outcomes.jsonl'))
    assert.deepEqual(
      updates.flatMap(({ settled }) => settled),
      home.journal().map(({ action, time }) => ({ action, raised: time, outcome: 'recovered' })),
    )
    assert.deepEqual(run.heard, home.journal())
    assert.equal(run.heard.length, 2)
  })

  it(
    'does not wait for a process that holds a lock on it',
    { skip: process.platform !== 'linux' },
    async (t) => {
      const home = await homeFor(t, { files })
      const folder = dirname(home.journalPath)
      mkdirSync(folder)
      // The last of these says that all the locks are held, and keeps them until its input closes.
      const locks = ['incidents.jsonl', 'incidents.lock', 'outcomes.jsonl'].flatMap((name) => [
        'flock',
        join(folder, name),
      ])
      const holder = spawn(locks[0], [...locks.slice(1), 'sh', '-c', 'echo held; cat'])
      t.after(() => holder.stdin.end())
      await once(holder.stdout, 'data')

      assertCompleted(await home.run('Fix the parser', TWO_INCIDENTS))
      assert.equal(home.journal().length, 2)
    },
  )

  // Permissions would not hold back root, which is who runs the tests in most containers.
  const OBSTACLES = {
    'a folder that cannot be made': { block: (journal) => writeFileSync(dirname(journal), '') },
    'a full disk': {
      skip: !existsSync('/dev/full'),
      block(journal) {
        mkdirSync(dirname(journal))
        symlinkSync('/dev/full', journal)
      },
    },
  }
  for (const [obstacle, { block, skip }] of Object.entries(OBSTACLES)) {
    it(`warns once of ${obstacle}, and the guard runs on`, { skip }, async (t) => {
      const home = await homeFor(t, { files })
      block(home.journalPath)
      const run = await home.run('Fix the parser', TWO_INCIDENTS)

      assertCompleted(run)
      assert.equal(notices(run.requests.at(-1)).length, 2)
      assert.equal(run.stderr.match(/cannot write the journal/g)?.length, 1)
    })
  }
})

describe('the log', () => {
  it('has every decision on standard error with debug', async (t) => {
    const home = await homeFor(t, { files, config: { debug: true } })
    const run = await home.run('Read the notes', [...REREADS, 'Done.'])

    assertCompleted(run)
    assert.equal(run.stderr.match(/\[dsh-unloop\].*call read.*notes\.txt: /g)?.length, REREADS.length)
    assert.match(run.stderr, /nothing is new; run 6 with no progress/)
    assert.match(run.stderr, /\[dsh-unloop\].*repeated-call/)
  })
})

describe('listeners that throw or reject', () => {
  it('cost neither the turn nor the other listeners', async (t) => {
    const home = await homeFor(t, { files })
    const run = await overhear(home, TWO_INCIDENTS, { fails: true })

    assert.equal(run.status, 0, run.stderr)
    assert.equal(notices(run.requests.at(-1)).length, 2)
    assert.equal(run.heard.length, 2)
    assert.equal(faults(run).length, 1)
  })
})
