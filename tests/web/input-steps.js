/** Steps of app.test.js in which the open settings page must not lose input or mislead. They leave the saved settings as they were. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { it } from 'node:test'
import { eventually } from './web-app.js'

/**
 * @param {() => import('./web-app.js').WebApp} current
 * @param {string[]} stored The lines that are saved before and after each step.
 */
export function inputSteps(current, stored) {
  it('keeps what was typed when Escape closes the dialog', async () => {
    const app = current()
    const escapeFrom = async (text) => {
      await app.unfold('window')
      await app.box('window').fill(text)
      await app.page.keyboard.press('Escape')
      await app.page.getByRole('dialog').waitFor({ state: 'detached' })
      await app.openSettings()
    }
    await escapeFrom('20')
    await app.assertStored([...stored, 'window: 20'])
    await escapeFrom('2')
    assert.match(await app.refusal('window'), /“Density window” is 2/)
    assert.equal(await app.box('window').inputValue(), '2')
  })

  it('deletes nothing for an emptied box, and keeps the focus on a reset by keyboard', async () => {
    const app = current()
    await app.type('window', '')
    await app.field('window').getByText('needs a value').waitFor()
    await app.assertStored([...stored, 'window: 20'])

    await app.button('window', 'Reset').press('Enter')
    await app.button('window', 'Reset').waitFor({ state: 'detached' })
    await app.assertStored(stored)
    assert.equal(await app.field('window').locator('input:focus').inputValue(), '12')
  })

  it('stores, clears and restores keys that have no default', async () => {
    const app = current()
    await app.type('maxRequests', '500')
    await app.type('retryModel', 'other-model')
    await app.type('retryModel', '')
    await app.field('retryModel').getByText('It was: other-model').waitFor()
    await app.assertStored([...stored, 'maxRequests: 500'])
    await app.button('retryModel', 'Undo').click()
    await app.type('maxRequests', '')
    await app.assertStored([...stored, 'retryModel: other-model'])
    await app.button('retryModel', 'Reset').click()
    await app.assertStored(stored)
  })

  it('says in Chat that a wrong budget was not saved when the dialog was closed on it', async () => {
    const app = current()
    await app.type('maxRequests', '1.000')
    assert.match(await app.refusal('maxRequests'), /Did you mean 1000\?/)
    await app.box('maxTokens').fill('500k')
    await app.closeSettings()
    await app
      .warning()
      .getByText(/Not saved: “Most tokens in a task” is "500k".*Did you mean 500000\?/)
      .waitFor()
    await app.openSettings()
  })

  it('discards a value that was retyped, by pointer or by keyboard', async () => {
    const app = current()
    await app.box('maxTokens').fill('500')
    await app.button('maxTokens', 'Discard').click()
    await app.box('maxRequests').fill('7')
    await app.page.keyboard.press('Shift+Tab')
    await app.page.keyboard.press('Enter')
    await app.warning().waitFor({ state: 'detached' })
    for (const key of ['maxTokens', 'maxRequests']) assert.equal(await app.box(key).inputValue(), '')
    await app.assertStored(stored)
  })

  it('moves nothing when an error comes or goes', async () => {
    const app = current()
    const places = () =>
      app.page.locator('.unloop-field').evaluateAll((fields) => fields.map((field) => field.offsetTop))
    const before = await places()
    await app.type('maxMinutes', 'all night')
    assert.ok(await app.field('maxMinutes').getByRole('alert').isVisible())
    assert.deepEqual(await places(), before)
    await app.button('maxMinutes', 'Discard').click()
    assert.deepEqual(await places(), before)
  })

  it('names a pattern that matches no tool', async () => {
    const app = current()
    await app.type('excludeTools', 'Bash, reed')
    assert.match(
      await app.refusal('excludeTools'),
      /^“[^”]+” names reed, which matches no tool.*Did you mean read\?$/,
    )
  })

  it('asks before a save deletes a comment, even one written while the page was open', async () => {
    const app = current()
    const hasComment = () => readFileSync(app.settingsPath, 'utf8').includes('# A slip.')
    await app.editFile((text) => text.replace('- reed', '- reed # A slip.'))
    await app.type('excludeTools', 'read')
    assert.match(await app.refusal('excludeTools'), /would delete these comments.*# A slip\.$/)
    await app.button('excludeTools', 'Discard').click()
    await app.button('excludeTools', 'Reset').click()
    await app.button('excludeTools', 'Save anyway').waitFor()
    assert.ok(hasComment())

    await app.button('excludeTools', 'Save anyway').click()
    await app.assertStored(stored)
    assert.ok(!hasComment())
  })

  it('shows a save as under way, takes the choice back when it fails, and can try again', async () => {
    const app = current()
    const radio = (name) => app.page.getByRole('radio', { name })
    let hold
    const held = new Promise((resolve) => (hold = resolve))
    await app.page.route('**/api/settings/mutate', hold, { times: 1 })
    await radio('Observe').click()
    await app.field('mode').getByText('Saving…').waitFor()
    await (await held).abort()
    assert.match(await app.refusal('mode'), /^Not saved/)
    assert.ok(await radio('Stop').isChecked())

    await app.button('mode', 'Try again').click()
    await app.assertStored([...stored, 'mode: observe'])
    await app.page.getByText('They stop nothing while the mode is Observe').waitFor()
    await radio('Stop').click()
    await app.assertStored(stored)
  })

  it('says which preset cuts sooner, and fits every control into a narrow window', async () => {
    const { page } = current()
    assert.match(await current().field('preset').innerText(), /Aggressive .* soonest/)
    const size = page.viewportSize()
    const overflowing = (form) =>
      [...form.querySelectorAll('label, .unloop-box, .unloop-switch')]
        .filter((control) => control.getBoundingClientRect().right > form.getBoundingClientRect().right + 1)
        .map((control) => control.closest('.unloop-field').dataset.key)
    for (const width of [480, 360]) {
      await page.setViewportSize({ ...size, width })
      await eventually(async () =>
        assert.deepEqual(await page.locator('.unloop-page').evaluate(overflowing), []),
      )
    }
    await page.setViewportSize(size)
  })
}
