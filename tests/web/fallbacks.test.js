/** What is left of the web UI, and of the guard, when settings cannot work as usual. */
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { assertCompleted, assertStopped } from '../support/checks.js'
import { CHECKOUT, HOSTS, MIDDLE, NEWEST, times } from '../support/index.js'
import { MARK, marks, RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { incidents } from '../support/seen.js'
import { WebApp } from './web-app.js'

async function appFor(t, options) {
  const app = await WebApp.create(options)
  t.after(() => app.close())
  return app
}

async function linkedSettings(t, host) {
  const app = await appFor(t, { host, guarded: false })
  const added = await app.home.plugin(['add', `link:${CHECKOUT}`])
  assert.equal(added.status, 0, added.stderr)
  await app.start()
  await app.openSettings()
  return app
}

const note = (app) => app.page.locator('.unloop-note').innerText()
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

    it('is named when wrong, and the row still guards', async (t) => {
      const home = await homeFor(t, { host })
      saveSection(home, ['mode: observe', 'windw: 8', 'cutRetries: -1'])
      const run = await home.run('Fix the parser', [RUNAWAY, 'Done.'])

      assertCompleted(run)
      assert.match(run.stderr, /settings\.yaml is not applied.*cutRetries is -1.*Did you mean window\?/)
      assert.deepEqual(incidents(home), ['runaway-stream cut'])
    })
  })
}

describe('the settings page', () => {
  it('mends a settings.yaml that was wrong from the start', async (t) => {
    const app = await appFor(t, { host: MIDDLE })
    saveSection(app.home, ['mode: deny', 'windw: 8', 'cutRetries: -1'])
    await app.start()
    await app.openSettings()
    assert.match(await note(app), /do not apply[^]*Did you mean window\?/)

    await app.page.getByRole('button', { name: 'Remove the wrong values' }).click()
    await app.assertStored(['mode: deny'])
  })

  it('says that the guard is not running when its row is wrong', async (t) => {
    const app = await appFor(t, { host: NEWEST, config: { windw: 8 } })
    await app.start()
    await app.openSettings()

    assert.match(await note(app), /may not be running/)
    assert.match(app.server.output.stderr, /Did you mean window\?[^]*not guarding/)
  })

  it(`saves for a linked checkout on DSH ${NEWEST}`, async (t) => {
    const app = await linkedSettings(t, NEWEST)
    await app.type('window', '20')
    await app.assertStored(['window: 20'])
  })

  it(`says that a linked checkout cannot save on DSH ${MIDDLE}, while guard and rows work`, async (t) => {
    const app = await linkedSettings(t, MIDDLE)
    assert.match(await note(app), /is running, but this host cannot save/)
    await app.closeSettings()

    assert.deepEqual(await app.say('Fix the parser', [RUNAWAY]), ['runaway-stream cut'])
    await app.assertRows([/^Loop guard cut a reply/])
  })
})
