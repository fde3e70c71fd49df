/**
 * The first steps of app.test.js. `released/` holds what the settings page of each released commit saved, by commit and release of DSH. For b566814
 * every key was changed; for 72ce8e3, the keys that it added.
 */
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { it } from 'node:test'
import { toText } from '../../js/client/typed.js'
import { MIDDLE } from '../support/index.js'
import { faults } from '../support/seen.js'
import { eventually } from './web-app.js'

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

const ADDED = {
  maxRequests: 200,
  maxTokens: 5_000_000,
  maxMinutes: 90,
  retryReasoningEffort: 'low',
  retryTemperature: 0.7,
  retryModel: 'deepseek-chat',
}
/** What each sample comes to, and a mode to choose over it. */
const SAMPLES = [
  ['72ce8e3-stops-on', { mode: 'stop', ...ADDED }, 'Remind'],
  ['72ce8e3-stops-off', { mode: 'remind' }, 'Stop'],
  ['b566814', SAVED, 'Stop'],
]

/** Puts a sample in the place of the app's files. */
export function copySample(app, sample = SAMPLES[0][0]) {
  const folder = new URL(`released/${sample}/${app.home.host}/`, import.meta.url)
  for (const file of readdirSync(folder)) {
    const path = file === 'settings.yaml' ? app.settingsPath : app.home.patchPath
    app.saveFile(path, readFileSync(new URL(file, folder)))
  }
}

/** DSH 0.1.5 now and then misses a change to its row, so it is restarted for one. */
async function switchSample(app, sample) {
  const row = () => readFileSync(app.home.patchPath, 'utf8')
  const before = row()
  copySample(app, sample)
  if (app.home.host !== MIDDLE || row() === before) return
  await app.start()
  await app.openSettings()
}

/** The host has started on the first sample, and the page is open. They leave no saved settings. */
export function releasedSteps(current) {
  for (const [at, [sample, saved, mode]] of SAMPLES.entries()) {
    it(`runs on the settings of ${sample}, shows them, and keeps them over a save`, async () => {
      const app = current()
      if (at > 0) await switchSample(app, sample)
      const inForce = await eventually(async () => {
        const inForce = await app.inForce()
        const shown = await app.page.locator('.unloop-field').evaluateAll(shownIn)
        for (const [key, value] of Object.entries({ maxTokens: undefined, ...saved }))
          assert.deepEqual([key, inForce[key], shown[key]], [key, value, toText(value)])
        return inForce
      })

      await app.type('maxRequests', '500')
      assert.match(readFileSync(app.settingsPath, 'utf8'), /maxRequests: 500/)
      assert.deepEqual(await app.inForce(), { ...inForce, maxRequests: 500 })

      await app.page.getByRole('radio', { name: mode }).click()
      const chosen = { ...inForce, maxRequests: 500, mode: mode.toLowerCase() }
      await eventually(async () => assert.deepEqual(await app.inForce(), chosen))
      await app.field('mode').locator('[aria-busy=false]').waitFor()
      assert.deepEqual([...app.errors, ...faults(app.server.output)], [])
    })
  }

  it('goes back to the defaults when they are deleted', async () => {
    const app = current()
    const withoutOurs = (text) => text.replace(/^(unloop:|- id: unloop)[^]*/m, '')
    await app.editFile(withoutOurs, ({ maxRequests, mode }) => !maxRequests && mode === 'stop')
    await app.button('maxRequests', 'Reset').waitFor({ state: 'detached' })
  })
}
