/** The way that most people take: Plugins → Add plugin, with the git URL, on a machine without compilers. */
import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { addonPath } from '../../js/addon-file.js'
import { assertSucceeded } from '../support/checks.js'
import { installEnvironment } from '../support/index.js'
import { LONG_LOOP } from '../support/loops.js'
import { faults } from '../support/seen.js'
import { WebApp } from '../web/web-app.js'
import { pathWithoutCompilers, snapshot } from './support/clone.js'

/** The dialog would otherwise try the public registries. */
const OFFLINE = `
- id: ui-plugin-manager
  config: { registryProbeEnabled: false }
- id: plugin-manager
  config: { fallbackRegistries: [] }
`

test('the Plugins page installs the git URL, which then guards and takes settings', async (t) => {
  const app = await WebApp.create({ guarded: false })
  t.after(() => app.close())
  const { home } = app
  const url = `git+${pathToFileURL(await snapshot(join(home.root, 'repository')))}`
  const PATH = await pathWithoutCompilers(join(home.root, 'bin'))
  assertSucceeded(await home.plugin(['list']))
  writeFileSync(home.patchPath, OFFLINE)
  await app.start({ env: { ...(await installEnvironment(home.path)), PATH } })
  const press = (name) => app.page.getByRole('button', { name, exact: true }).click()

  await press('Plugins')
  await press('Add plugin')
  await app.page.getByRole('textbox', { name: 'Package name or address' }).fill(url)
  await press('Install')
  await press('Enable now')
  await app.page.getByRole('dialog').waitFor({ state: 'detached' })

  assert.ok(existsSync(home.pluginPath) && !existsSync(addonPath(home.pluginPath)))
  await app.page.goto(app.server.url)
  assert.deepEqual(await app.say('Fix the parser', [LONG_LOOP, 'Recovered.']), ['runaway-stream cut'])

  await app.openSettings()
  await app.type('callWarnCount', '-1')
  assert.match(await app.refusal('callWarnCount'), /-1/)
  await app.type('callWarnCount', '4')
  await app.assertStored(['callWarnCount: 4'])
  assert.deepEqual([faults(app.server.output), app.errors], [[], []])
})
