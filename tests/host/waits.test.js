import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { cli } from '../cli/support/run.js'
import { assertCompleted, assertStopped, assertUpgrades } from '../support/checks.js'
import { calling, HOSTS, shell } from '../support/index.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, textsOf, toldToScript } from '../support/seen.js'

const POSIX = { skip: process.platform === 'win32' }
const POLL = calling(shell('sh status.sh'))
const waits = (home) => home.journal().filter(({ action }) => action === 'wait')

async function pollingHome(t, options) {
  const home = await homeFor(t, options)
  writeFileSync(join(home.workspace, 'status.sh'), 'test -f live && echo 已上线 || echo 正在执行中\n')
  return home
}

describe('a poll in words that the guard does not know', { ...POSIX, concurrency: true }, () => {
  it('is slowed until it is answered, and a script and a scan are told', async (t) => {
    const home = await pollingHome(t)
    const script = (request, index) => {
      if (index === 9) writeFileSync(join(home.workspace, 'live'), '')
      return textsOf(request, 'tool').at(-1)?.includes('已上线') ? 'Done.' : POLL
    }
    const run = await home.run('Deploy it, and wait until it is live', script)

    assertCompleted(run)
    assert.ok(waits(home).length >= 3)
    assert.deepEqual(new Set(incidents(home)), new Set(['repeated-call notice', 'repeated-call wait']))
    for (const { time, waitMs } of waits(home)) {
      assert.ok(run.requests.find((request) => request.time > time).time >= time + waitMs - 5)
    }
    assert.match(toldToScript(run).join('\n'), /\(wait\).*status\.sh/)
    const { stdout } = await cli(home.path, ['scan', '--json', join(home.path, 'sessions')])
    assert.equal(stdout.match(/"action":"wait"/g).length, waits(home).length)
  })

  it('is stopped once its count is reached and maxWaitMinutes have passed', async (t) => {
    const config = { maxWaitMinutes: 0.1, callWarnCount: 3, callReWarnEvery: 1, stopAfter: 1, waitFactor: 1 }
    const home = await pollingHome(t, { config })
    const run = await home.run('Deploy it, and wait until it is live', () => POLL)

    assertStopped(run)
    assert.ok(home.journal().at(-1).time - run.requests[0].time >= 6000)
  })
})

for (const host of HOSTS) {
  it(`a message, Stop or a job's end cuts a pause short, on DSH ${host}`, POSIX, async (t) => {
    const home = await pollingHome(t, { host })
    const job = shell('until test -f go; do sleep 0.02; done')
    const startJob = calling({ ...job, arguments: { ...job.arguments, run_in_background: true } })
    const steps = [
      { say: 'Wait for it', meanwhile: { inPause: 1, steer: 'Leave it' } },
      { say: 'Wait for it', meanwhile: { inPause: 1, queue: 'Leave it' } },
      { say: 'Wait for it', meanwhile: { inPause: 1, cancel: true } },
      { say: 'Start a job', meanwhile: { inPause: 1, touch: 'go' } },
    ]
    const script = ({ messages }) => {
      const last = messages.findLast(({ text }) =>
        /^(Wait for|Leave it|Start a job|background job|started|正在)/.test(text),
      ).text
      return /^(Leave it|background job)/.test(last) ? 'Done.' : last.startsWith('Start') ? startJob : POLL
    }
    const run = await home.drive(
      steps.map((step) => ({ fresh: true, ...step })),
      script,
    )

    assert.deepEqual(endings(run), ['completed', 'completed', 'aborted', 'completed'])
    assert.equal(waits(home).length, 4)
    for (const { session, time, waitMs } of waits(home)) {
      const { events } = home.sessions().find(({ header }) => header.id === session)
      assert.ok(
        events.findLast(({ type }) => type === 'turn/end').time < time + waitMs,
        'the pause did not run out',
      )
      assert.ok(
        !events.some((event) => event.type === 'tool/call' && event.time > time),
        'the news came first',
      )
    }
    await assertUpgrades(home)
  })
}
