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

const note = (app) => app.page.locator('.unloop-note').first().innerText()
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
    await app.openSettings()
    assert.match(await note(app), /do not apply[^]*Did you mean window\?/)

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

  it('says that the guard is not running when its row is wrong', async (t) => {
    const app = await appFor(t, { host: NEWEST, config: { windw: 8 } })
    await app.start()
    await app.openSettings()

    assert.match(await note(app), /may not be running/)
    assert.match(app.server.output.stderr, /Did you mean window\?[^]*not guarding/)
  })

  it(`saves for a linked checkout on DSH ${NEWEST}, and names a mode that the environment overrides`, async (t) => {
    const app = await linkedSettings(t, NEWEST, { env: { DSH_UNLOOP_MODE: 'observe' } })
    await app.type('window', '20')
    await app.assertStored(['window: 20'])
    assert.match(await note(app), /mode in force is Observe, because .* DSH_UNLOOP_MODE/)
    assert.equal(await app.page.locator('.unloop-note').count(), 1)
  })

  it(`says that a linked checkout cannot save on DSH ${MIDDLE}, while guard and rows work with no journal`, async (t) => {
    const app = await linkedSettings(t, MIDDLE, { config: { journal: false } })
    assert.match(await note(app), /is running, but this host cannot save/)
    await app.closeSettings()

    await app.say('Fix the parser', [RUNAWAY, RUNAWAY])
    await app.assertRows([/^Loop guard cut a reply \| .+ \| 2 cuts$/])
  })
})
