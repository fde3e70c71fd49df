/** Steps of app.test.js in which the open settings page must not lose input or mislead. They leave the saved settings as they were. */
import assert from 'node:assert/strict'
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
    assert.match(await app.refusal('window'), /window is 2/)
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
    await radio('Stop').click()
    await app.assertStored(stored)
  })

  it('says which preset cuts sooner, and fits every control into a narrow window', async () => {
    const { page } = current()
    assert.match(await current().field('preset').innerText(), /Aggressive cuts .* soonest/)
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
