/** `released/` holds the files that the settings page of dsh-unloop 0.1.0 saved on DSH 0.1.5 and 0.2.1, with every key changed. */
import assert from 'node:assert/strict'
import { copyFileSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { describe, it } from 'node:test'
import { toText } from '../../js/client/typed.js'
import { faults } from '../support/seen.js'
import { WEB_HOSTS, WebApp } from './web-app.js'

const SAVED = {
  mode: 'deny',
  preset: 'aggressive',
  cutStreams: false,
  progressAware: false,
  journal: false,
  language: 'zh',
  cutRetries: 0,
  carryOverChars: 0,
  callWarnCount: 4,
  callDenyCount: 12,
  callReWarnEvery: 2,
  sequenceLength: 5,
  sequenceCount: 4,
  stallCalls: 7,
  stopAfter: 3,
  waitFactor: 2.5,
  includeTools: ['*'],
  excludeTools: ['read', 'mcp_*'],
  pollingTools: ['查询状态'],
  ignoreArguments: { 'mcp_*': ['note'], ticket: ['comment', 'label'] },
  repeatDensity: 0.4,
  window: 20,
  lineRepeatThreshold: 8,
  contextLineRepeatThreshold: 30,
  minChars: 200,
  crossStepThreshold: 4,
  duplicateTextThreshold: 5,
  duplicateTextWindowMs: 60000,
  duplicateTextCooldownMs: 0,
  minimumDuplicateChars: 100,
  debug: true,
}

/** What each field shows, by key: the text of a box, the state of a switch, or the value of a choice. */
const shownIn = (fields) =>
  Object.fromEntries(
    fields.map((field) => {
      const control = field.querySelector('.unloop-box, .unloop-switch, input:checked')
      return [field.dataset.key, control.ariaChecked ?? control.value]
    }),
  )

describe('settings that version 0.1.0 saved', () => {
  for (const host of WEB_HOSTS) {
    it(`are in force on DSH ${host}, are shown, and outlast another save`, async (t) => {
      const app = await WebApp.create({ host })
      t.after(() => app.close())
      copyFileSync(new URL(`released/${basename(app.settingsPath)}`, import.meta.url), app.settingsPath)
      await app.start({ hasSeenWelcome: true })
      await app.openSettings()

      const inForce = await app.inForce()
      const shown = await app.page.locator('.unloop-field').evaluateAll(shownIn)
      for (const [key, value] of Object.entries(SAVED))
        assert.deepEqual([key, inForce[key], shown[key]], [key, value, toText(value)])

      await app.type('maxRequests', '500')
      assert.match(readFileSync(app.settingsPath, 'utf8'), /maxRequests: 500/)
      assert.deepEqual(await app.inForce(), { ...inForce, maxRequests: 500 })
      assert.deepEqual([...app.errors, ...faults(app.server.output)], [])
    })
  }
})
