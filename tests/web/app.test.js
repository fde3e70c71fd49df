/** One sitting for each host: the steps build on each other, since a start of the web profile is slow. */
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { calling, endless, NEWEST, shell, times } from '../support/index.js'
import { MARK, marks, PLAN, prose, RUNAWAY } from '../support/loops.js'
import { faults } from '../support/seen.js'
import { inputSteps } from './input-steps.js'
import { copySample, releasedSteps } from './released-steps.js'
import { eventually, WEB_HOSTS, WebApp } from './web-app.js'

const { properties } = JSON.parse(readFileSync(new URL('../../config.schema.json', import.meta.url), 'utf8'))

const SUBJECTS = ['parser', 'printer', 'cache', 'router', 'logger', 'queue']
/** A third of the lines repeat, for a density between the thresholds of `aggressive` and `balanced`. */
const wordy = (verb) =>
  SUBJECTS.flatMap((subject) => [
    'Let me think about this once more.',
    'That still needs a closer look.',
    ...['inputs', 'errors', 'limits', 'callers'].map((part) => `I ${verb} the ${part} of the ${subject}.`),
  ]).join('\n')

/** Chat has begun to show the reply when the loop starts. */
const slowLoop = (unit) => ({
  text: (function* () {
    yield* ['I will start with the tokenizer. ', { pauseMs: 1500 }]
    yield* endless(unit)
  })(),
})

const CUT = /^Loop guard cut a reply \| .+ \| 2 cuts$/
const REFUSED_AND_STOPPED = /^Loop guard stopped the turn \| .+ \| 1 notice · 1 refusal$/
const CUT_AND_STOPPED = /^Loop guard stopped the turn \| .+ \| 2 cuts$/
const WARNED_AND_STOPPED = /^Loop guard stopped the turn \| .+ \| \d+ notices$/
const DENSE = /^Loop guard warned the agent \| .+ \| 1 notice$/
const STRICT = ['mode: deny', 'stopAfter: 1', 'callWarnCount: 2', 'callDenyCount: 3']

for (const host of WEB_HOSTS) {
  describe(`the web UI on DSH ${host}`, () => {
    let app
    const refusal = (key) => app.refusal(key)
    const reset = (key) => app.button(key, 'Reset').click()
    const choose = (name) => app.page.getByRole('radio', { name }).click()

    before(async () => {
      app = await WebApp.create({ host })
      copySample(app)
      await app.start({ hasSeenWelcome: true })
      await app.openSettings()
    })
    after(() => app?.close())

    releasedSteps(() => app)

    it('shows six settings, and folds the others away', async () => {
      await app.page.goto(app.server.url)
      await app.openSettings()
      const keysOf = (selector) =>
        app.page.locator(selector).evaluateAll((rows) => rows.map((row) => row.dataset.key))
      const keys = Object.keys(properties)
      const main = ['mode', 'preset', 'excludeTools', 'maxRequests', 'maxTokens', 'maxMinutes']

      assert.deepEqual(await keysOf('.unloop-field:visible'), main)
      assert.deepEqual((await keysOf('.unloop-field')).toSorted(), keys.toSorted())
      for (const key of keys)
        assert.ok((await app.field(key).textContent()).includes(properties[key].description))
      assert.ok(await app.page.getByRole('radio', { name: 'Stop' }).isChecked())
      assert.equal(await app.field('window').locator('input').inputValue(), '12')
      assert.equal(await app.field('repeatDensity').locator('input').inputValue(), '')
    })

    it('follows the host into the dark', async () => {
      const brightness = async () => {
        const colour = await app.field('mode').evaluate((row) => globalThis.getComputedStyle(row).color)
        return Number(colour.match(/\d+/)[0])
      }
      assert.ok((await brightness()) < 64)
      await app.page.emulateMedia({ colorScheme: 'dark' })
      await eventually(async () => assert.ok((await brightness()) > 192))
      await app.page.emulateMedia({ colorScheme: 'light' })
    })

    it('refuses wrong values beside their fields, and stores only the right one', async () => {
      await app.type('repeatDensity', '35')
      await app.type('window', 'many')
      await app.type('ignoreArguments', 'comment')
      await app.type('stopAfter', '1')

      assert.match(await refusal('repeatDensity'), /Not saved.*0\.05 to 1\. Did you mean 0\.35\?/)
      assert.match(await refusal('window'), /"many".*whole number from 4 to 100/)
      assert.match(await refusal('ignoreArguments'), /“comment” must be a tool, a colon/)
      await app.assertStored(['stopAfter: 1'])
      for (const key of ['repeatDensity', 'window', 'ignoreArguments'])
        await app.button(key, 'Discard').click()
      await eventually(async () => assert.equal(await app.page.locator('.unloop-problem').count(), 0))
    })

    it('stores lists, maps and switches, and takes them out on a reset that can be undone', async () => {
      await app.type('excludeTools', 'read，mcp_*')
      await app.type('ignoreArguments', 'ticket: comment')
      await app.field('journal').getByRole('switch').click()
      const lists = ['excludeTools:', '- read', '- mcp_*', 'ignoreArguments:', 'ticket:', '- comment']
      await app.assertStored(['stopAfter: 1', 'journal: false', ...lists])

      await reset('excludeTools')
      await app.button('excludeTools', 'Undo').click()
      await app.field('excludeTools').locator('[aria-busy=false]').waitFor()
      await app.assertStored(['stopAfter: 1', 'journal: false', ...lists])

      for (const key of ['excludeTools', 'ignoreArguments', 'journal']) await reset(key)
      await app.assertStored(['stopAfter: 1'])
    })

    inputSteps(() => app, ['stopAfter: 1'])

    it('shows a loop of calls in the default mode as one row that counts up', async () => {
      await app.closeSettings()
      const afterFirstNotice = async () => {
        await app.assertRows([/^Loop guard warned the agent \| .+ \| 1 notice$/])
        return MARK
      }
      await app.say('Leave marks', [...times(6, MARK), afterFirstNotice, ...times(20, MARK)])
      await app.assertRows([WARNED_AND_STOPPED])

      const row = app.page.locator('.unloop-incident')
      await row.locator('summary').click()
      await row.getByText(/Cost: \d+ requests/).waitFor()
      assert.match(await row.innerText(), /echo x >> marks\.txt[^]*Settings → Loop guard/)
    })

    it('changes the density with the preset, without a restart', async () => {
      assert.deepEqual(await app.say('Review the code', [{ text: wordy('read'), ...MARK }]), [])

      await app.openSettings()
      await choose('Aggressive')
      await app.assertStored(['stopAfter: 1', 'preset: aggressive'])
      await app
        .field('preset')
        .getByRole('button', { name: /^Reset/ })
        .waitFor()
      await app.closeSettings()
      assert.deepEqual(await app.say('Test it', [{ text: wordy('tested'), ...MARK }]), [
        'dense-output notice',
      ])
    })

    it('saves a refused value once its neighbour makes it right, while another box is wrong', async () => {
      await app.openSettings()
      await choose('Balanced')
      await choose('Deny')
      await app.type('stallCalls', 'few')
      await app.type('callWarnCount', '20')
      await app.assertStored(['mode: deny', 'stopAfter: 1', 'callWarnCount: 20'])
      await app.type('callDenyCount', '3')
      assert.match(await refusal('callDenyCount'), /greater than “Repeats before a notice”, which is 20/)
      await app.type('callWarnCount', '2')

      await app.assertStored(STRICT)
      await app.field('callDenyCount').getByRole('alert').waitFor({ state: 'detached' })
      await app.button('stallCalls', 'Discard').click()
      await app.closeSettings()
    })

    it('refuses and stops by the new settings, in one row', async () => {
      const marksBefore = marks(app.home)
      await app.say('Leave a mark', times(10, MARK))

      assert.equal(marks(app.home) - marksBefore, 3)
      await app.assertRows([WARNED_AND_STOPPED, DENSE, REFUSED_AND_STOPPED])
    })

    it('keeps the row of a cut in view when the turn is folded, and quotes the model as text', async () => {
      const loops = [
        { reasoning: endless('Let me see. ', { intro: PLAN + prose(1, 10) }) },
        { reasoning: endless('<img src=x> <b>Wait</b>. ', { intro: prose(2, 10) }) },
      ]
      await app.say('Fix the parser', [...loops, MARK, 'Fixed.'])
      await app.page.getByText('Fixed.', { exact: true }).waitFor()
      // The second notice has shortened the first, which is no third cut.
      assert.ok(app.lastTurn().some(({ surfaceOp }) => surfaceOp?.op === 'replace'))
      await app.assertRows([WARNED_AND_STOPPED, DENSE, REFUSED_AND_STOPPED, CUT])

      const row = app.page.locator('.unloop-incident[data-action=cut]')
      await row.locator('summary').click()
      assert.match(await row.locator('code').innerText(), /<img src=x> <b>Wait<\/b>/)
      assert.equal(await row.locator('code *').count(), 0)
      assert.match(await row.innerText(), /“Cut runaway replies” under Settings/)
    })

    it("counts the dropped replies in the turn's total of tokens", async () => {
      const tokensOf = (usages) =>
        usages.reduce(
          (sum, usage) => sum + usage.inputTokens + (usage.cacheReadTokens ?? 0) + usage.outputTokens,
          0,
        )
      const ofType = (wanted) => app.lastTurn().flatMap(({ type, data }) => (type === wanted ? [data] : []))
      const kept = tokensOf(ofType('assistant/message').map(({ usage }) => usage))
      const dropped = tokensOf(
        ofType('assistant/attempt').flatMap(({ stream }) =>
          stream.flatMap(({ chunk }) => chunk?.usage ?? []),
        ),
      )
      assert.ok(dropped > 0)

      // The log has the turn's end before the page does, whose last total is until then the previous turn's.
      await eventually(async () => {
        assert.equal(await app.lastTurnTokens(), (kept + dropped).toLocaleString('en'))
      })
    })

    it('clears a reply that looped to the last retry, and shows the same rows after a reload', async () => {
      const rows = [WARNED_AND_STOPPED, DENSE, REFUSED_AND_STOPPED, CUT, CUT_AND_STOPPED]
      await app.say('Fix the tokenizer', [{ status: 500 }, RUNAWAY, RUNAWAY, slowLoop('Let me check. ')])
      await app.assertRows(rows)
      // The host has a row for its own retry, and none for a cut or a notice.
      assert.equal(await app.page.getByText(/^Retried model request/).count(), 1)
      assert.equal(await app.page.getByText(/(?<!\] )(runaway-stream|repeated-call): /).count(), 0)
      const looped = app.page.getByText(/(Let me check\. ){10}/).locator('visible=true')
      await eventually(async () => assert.equal(await looped.count(), 0))
      assert.deepEqual(app.errors, [])

      await app.page.reload()
      await app.assertRows(rows)
    })

    it('shows the answer of /unloop whole, with its next step and two lines a loop', async () => {
      await app.send('/unloop status')
      const answer = app.page.locator('.unloop-answer[data-outcome=success] p')
      const lines = (await answer.innerText()).split('\n')
      assert.match(lines[0], /Loops: 5\..*\/unloop (show|clean)/)
      assert.match(lines.slice(1, 3).join('\n'), /^- .*echo x.*\n.*\d+ requests/)
      const isWhole = (text, count) =>
        text.scrollWidth <= text.clientWidth &&
        text.clientHeight >= count * Number.parseFloat(globalThis.getComputedStyle(text).lineHeight)
      assert.ok(await answer.evaluate(isWhole, lines.length))
    })

    it('says that it is waiting on a poll, until the wait is over', async () => {
      writeFileSync(join(app.home.workspace, 'status.sh'), 'echo 正在执行中\n')
      const line = app.page.locator('.unloop-wait')
      let shown
      const showing = line.innerText().then((text) => (shown = text))
      const pollUntilShown = async () => {
        if (!shown) return calling(shell('sh status.sh'))
        // The turn is still running, so only the end of the wait takes the line away.
        await line.waitFor({ state: 'detached' })
        return 'It is still running.'
      }
      await Promise.all([showing, app.say('Wait for the job', times(20, pollUntilShown))])

      assert.match(shown, /^Loop guard is waiting \d+ s[^]*sh status\.sh/)
      await app.page.getByText('It is still running.', { exact: true }).waitFor()
    })

    if (host === NEWEST) {
      it('has its name, icon and settings in the list of plugins', async () => {
        await app.page.getByRole('button', { name: 'Plugins', exact: true }).click()
        await app.page.getByText('Loop guard', { exact: true }).click()
        assert.ok(await app.page.getByRole('radio', { name: 'Deny' }).isChecked())
        const icon = readFileSync(new URL('../../js/client/icon.svg', import.meta.url), 'base64')
        assert.notEqual(await app.page.locator(`img[src$="${icon}"]`).count(), 0)
      })
    }

    it('keeps the settings over a restart, and speaks Chinese to a Chinese browser', async () => {
      assert.deepEqual(faults(app.server.output), [])
      await app.start({ locale: 'zh-CN' })
      await app.openSettings()
      assert.ok(await app.page.getByRole('radio', { name: '拒绝' }).isChecked())
      assert.ok((await app.field('mode').innerText()).includes(properties.mode['x-zh'][1]))
      await app.type('window', '３')
      assert.equal(await refusal('window'), '未保存：“密度窗口”为 3，但必须是介于 4 和 100 之间的整数。')
      await app.button('window', '放弃修改').click()
      await app.closeSettings()

      await app.say('留一个记号', times(10, MARK))
      await app.assertRows([/^循环防护结束了本轮 \| \p{Script=Han}.+ \| 提醒 1 次 · 拒绝 1 次$/u])
    })

    it('guards on when the file is spoilt by hand, and says so in Chat', async () => {
      await app.editFile((text) =>
        text.replace(/( +)stopAfter: 1/, '$1stopAfter: 0\n$1windw: 8 # For a week.'),
      )
      assert.match(
        await app.warning().innerText(),
        /以下设置未生效[^]*“停止前的机会”为 0[^]*是不是想写 window/,
      )
      const incidents = await app.say('再留一个', times(10, MARK))
      assert.deepEqual(incidents.slice(-2), ['repeated-call deny', 'repeated-call stop'])
    })

    it('names what is in force instead of the file, and removes the wrong values', async () => {
      await app.openSettings()
      const note = app.page.locator('.unloop-page .unloop-note')
      assert.match(await note.innerText(), /设置有误[^]*是不是想写 window[^]*停止前的机会：1/)

      await note.getByRole('button', { name: '移除有误的值' }).click()
      await note.getByText('# For a week.').waitFor()
      await note.getByRole('button', { name: '仍然保存' }).click()
      await app.assertStored(STRICT.filter((line) => line !== 'stopAfter: 1'))
      await eventually(async () => assert.equal(await app.page.locator('.unloop-note').count(), 0))
      assert.deepEqual([...app.errors, ...faults(app.server.output)], [])
    })
  })
}
