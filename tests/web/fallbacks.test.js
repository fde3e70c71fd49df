/** What is left of the web UI, and of the guard, when settings cannot work as usual. */
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { assertCompleted, assertStopped } from '../support/checks.js'
import { CHECKOUT, HOSTS, MIDDLE, NEWEST, times } from '../support/index.js'
import { MARK, marks, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { WebApp } from './web-app.js'

async function appFor(t, options) {
  const app = await WebApp.create(options)
  t.after(() => app.close())
  return app
}

async function linkedSettings(t, host, { config, env } = {}) {
  const app = await appFor(t, { host, guarded: false })
  const added = await app.home.plugin(['add', `link:${CHECKOUT}`])
  assert.equal(added.status, 0, added.stderr)
  if (config) await app.home.configure(config)
  await app.start({ env })
  await app.openSettings()
  return app
}

const note = (app) => app.page.locator('.unloop-page .unloop-note').first().innerText()
const saveSection = (home, lines) =>
  writeFileSync(join(home.path, 'settings.yaml'), `unloop:\n${lines.map((line) => `  ${line}\n`).join('')}`)

for (const host of HOSTS.filter((host) => host !== NEWEST)) {
  describe(`settings.yaml in a headless run of DSH ${host}`, () => {
    it('lies over the row key by key, as a person types it', async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'observe', callWarnCount: 2, stopAfter: 1 } })
      saveSection(home, ['mode: Deny', 'callDenyCount: "3"', 'preset:'])

      assertStopped(await home.run('Leave a mark', times(10, MARK)))
      assert.equal(marks(home), 3)
    })

    // Version 0.1.0 saved exactly this when Remind was chosen over a row with mode: deny.
    for (const [saved, isStopped] of [
      ['mode: remind', false],
      ['preset: aggressive', true],
    ]) {
      it(`with ${saved} ${isStopped ? 'stops' : 'never stops'} a loop of calls`, async (t) => {
        const config = {
          callWarnCount: 2,
          callReWarnEvery: 1,
          stopAfter: 1,
          ...(!isStopped && { mode: 'deny' }),
        }
        const home = await homeFor(t, { host, config })
        saveSection(home, [saved])
        const run = await home.run('Leave a mark', [...times(8, MARK), 'Done.'])

        if (isStopped) assertStopped(run)
        else assertCompleted(run)
      })
    }

    it('keeps a task from starting when it is wrong', async (t) => {
      const home = await homeFor(t, { host })
      saveSection(home, ['mode: observe', 'windw: 8', 'cutRetries: -1'])
      const run = await home.run('Fix the parser', ['Done.'])

      assert.match(run.stderr, /INVALID_CONFIG[^]*Did you mean window\?[^]*cutRetries is -1/)
      assert.deepEqual([run.status, run.requests.length], [1, 0])
    })
  })
}

describe('the settings page', () => {
  it('fixes a settings.yaml that was wrong from the start, and overrides the row beneath it', async (t) => {
    const config = { mode: 'observe', maxRequests: 90, ignoreArguments: { ticket: ['comment'] } }
    const app = await appFor(t, { host: MIDDLE, config })
    saveSection(app.home, ['mode: deny', 'windw: 8', 'cutRetries: -1'])
    await app.start()
    await app.warning().getByText('Did you mean window?').waitFor()
    await app.openSettings()
    assert.match(await note(app), /not in force[^]*Did you mean window\?/)

    await app.page.getByRole('button', { name: 'Remove the wrong values' }).click()
    await app.assertStored(['mode: deny'])

    await app.page.getByRole('radio', { name: 'Remind' }).click()
    await app.type('maxRequests', '')
    await app.type('ignoreArguments', 'mcp:github: note')
    const inForce = await app.inForce()
    assert.deepEqual(
      [inForce.mode, inForce.maxRequests, inForce.ignoreArguments],
      ['remind', undefined, { 'mcp:github': ['note'], ticket: [] }],
    )
  })

  it(`guards on the valid keys of a wrong row on DSH ${NEWEST}, linked, with the mode from the environment`, async (t) => {
    const config = { windw: 8, cutRetries: 0, mode: 'observe' }
    const app = await linkedSettings(t, NEWEST, { config, env: { DSH_UNLOOP_MODE: 'stop' } })
    assert.match(await note(app), /not in force[^]*Did you mean window\?/)
    await app.page.getByText(/mode in force is Stop, because .* DSH_UNLOOP_MODE/).waitFor()
    assert.match(app.server.output.stderr, /Did you mean window\?[^]*guarded on the valid keys/)
    await app.type('window', '20')
    await app.assertStored(['windw: 8', 'cutRetries: 0', 'mode: observe', 'window: 20'])
    await app.closeSettings()

    assert.deepEqual(await app.say('Fix the parser', [RUNAWAY]), ['runaway-stream stop'])
    assert.match(await app.warning().innerText(), /running, but without these settings[^]*windw/)
  })

  it(`says that a linked checkout cannot save on DSH ${MIDDLE}, while guard and rows work with no journal`, async (t) => {
    const app = await linkedSettings(t, MIDDLE, { config: { journal: false } })
    assert.match(await note(app), /is running, but this host cannot save/)
    await app.closeSettings()

    await app.say('Fix the parser', [RUNAWAY, RUNAWAY])
    await app.assertRows([/^Loop guard cut a reply \| .+ \| 2 cuts$/])
  })
})
