/** The host's web profile in Chromium, driven as a person would. */
import assert from 'node:assert/strict'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import { Home, MIDDLE, NEWEST, testPlugin } from '../support/index.js'
import { incidents } from '../support/seen.js'

export const WEB_HOSTS = [MIDDLE, NEWEST]

const PATIENCE_MS = 90_000
/** Without a GPU, the host's animations take much of a test's time. */
const VIEW = { viewport: { width: 1200, height: 860 }, reducedMotion: 'reduce' }
const LOOPBACK_ONLY = [
  '--disable-background-networking',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
]

/** `CHROMIUM` names the browser; otherwise one on PATH, the lightest first, or an installed Google Chrome. */
function browserChoice() {
  const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser']
  const executablePath = process.env.CHROMIUM ?? names.flatMap(onPath).find(existsSync)
  return executablePath ? { executablePath } : { channel: 'chrome' }
}

export const launchBrowser = () => chromium.launch({ ...browserChoice(), args: LOOPBACK_ONLY })

/** Retries `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    try {
      return await check()
    } catch (error) {
      if (Date.now() > deadline) throw error
    }
  }
}

export class WebApp {
  /** What the model will say next. It waits for a reply that is a function to give one. */
  #replies = []
  #hasSeenWelcome = false
  /** Uncaught errors in the page, and what the host's client logs about a failed subscriber or slot. */
  errors = []

  /** Call `start` to serve it, and `close` when done. */
  static async create(options) {
    const app = new WebApp()
    app.home = await Home.create({ profile: 'web', ...options })
    app.browser = await launchBrowser()
    return app
  }

  /** Starts the host, or restarts it, and opens it in a fresh browser context. */
  async start({ locale = 'en-US', env, hasSeenWelcome = this.#hasSeenWelcome, ...view } = {}) {
    const { home } = this
    await this.page?.context().close()
    await this.server?.stop()
    const patch = [testPlugin(new URL('workspace-plugin.js', import.meta.url))]
    this.server = await home.serve(() => this.#nextReply(), { patch, env })
    this.page = await this.browser.newPage({ ...VIEW, locale, ...view })
    this.page.setDefaultTimeout(PATIENCE_MS)
    this.page.on('pageerror', (error) => this.errors.push(error.message))
    this.page.on('console', (message) => {
      if (/subscriber failed|slot entry crashed/.test(message.text()))
        this.errors.push(message.text().slice(0, 200))
    })
    await this.page.goto(this.server.url)
    if (!hasSeenWelcome) {
      await this.page.getByRole('button', { name: /^(Continue|继续)$/ }).click()
      await this.page.getByRole('dialog').waitFor({ state: 'detached' })
    }
    this.#hasSeenWelcome = true
  }

  #nextReply() {
    const reply = this.#replies.shift() ?? 'Done.'
    return typeof reply === 'function' ? reply() : reply
  }

  async close() {
    await this.browser.close()
    await this.server?.stop()
    await this.home.remove()
  }

  async openSettings() {
    const { page } = this
    const name = /^(Settings|设置)$/
    if (this.home.host === NEWEST) {
      await page.getByRole('button', { name: /^(Account menu|账[号户]菜单)$/ }).click()
      await page.getByRole('menuitem', { name }).click()
    } else {
      await page.getByRole('button', { name }).click()
    }
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^(Loop guard|循环防护)$/ })
      .click()
    await page.locator('.unloop-page :is(fieldset, [role=status])').first().waitFor()
  }

  closeSettings() {
    return this.page.getByRole('button', { name: /^(Close|关闭)$/ }).click()
  }

  field(key) {
    return this.page.locator(`.unloop-field[data-key=${key}]`)
  }

  box(key) {
    return this.field(key).getByRole('textbox')
  }

  button(key, name) {
    return this.field(key).getByRole('button', { name })
  }

  refusal(key) {
    return this.field(key).getByRole('alert').innerText()
  }

  async unfold(key) {
    const folded = this.page.locator('details:not([open])', { has: this.field(key) })
    if (await folded.count()) await folded.locator('summary').click()
  }

  /** Types into the key's box, leaves it, and waits for the verdict. */
  async type(key, text) {
    await this.unfold(key)
    await this.box(key).fill(text)
    await this.box(key).blur()
    await this.field(key).locator('[aria-busy=false]').waitFor()
  }

  /** What the plugin says above the message box in Chat. */
  warning() {
    return this.page.locator('.unloop-warning')
  }

  /** Saves by a rename. A host that finds a file half written may ignore the rest of the write. */
  saveFile(path, text) {
    const draft = join(this.home.root, 'draft')
    writeFileSync(draft, text)
    renameSync(draft, path)
  }

  /** Changes the host's file by hand, and waits until the guard has read it. */
  async editFile(edit, isRead) {
    this.saveFile(this.settingsPath, edit(readFileSync(this.settingsPath, 'utf8')))
    if (!isRead) return
    await eventually(async () => {
      const inForce = await this.inForce()
      assert.ok(isRead(inForce), JSON.stringify(inForce))
    })
  }

  get settingsPath() {
    const { host, path, patchPath } = this.home
    return host === NEWEST ? patchPath : join(path, 'settings.yaml')
  }

  /** Waits until the plugin's part of the host's file consists of these YAML lines, in any order. */
  assertStored(lines) {
    const block = /^(?:unloop:|- id: unloop\n(?: {2}name:.*\n)? {2}config:)(.*\n(?: .*\n)*)/m
    return eventually(() => {
      const stored = readFileSync(this.settingsPath, 'utf8').match(block)?.[1] ?? ''
      const found = stored.split('\n').map((line) => line.trim())
      assert.deepEqual(found.filter((line) => line && line !== '{}').toSorted(), lines.toSorted())
    })
  }

  /** The config that the guard runs on. */
  async inForce() {
    const state = await this.page.evaluate(() => fetch('api/unloop/state').then((answer) => answer.json()))
    return state.inForce
  }

  async send(message) {
    // The box is there, but takes no text, until the workspace has loaded.
    await this.page.locator('textarea, [role=textbox][contenteditable=true]').last().fill(message)
    await this.page.getByRole('button', { name: /^(Send message|发送消息)$/ }).click()
  }

  /** Sends a message, has the model give `replies`, and returns the incidents of that turn as `kind action`. */
  async say(message, replies) {
    const ends = () =>
      this.home.sessions().flatMap(({ events }) => events.filter(({ type }) => type === 'turn/end')).length
    const [endsBefore, incidentsBefore] = [ends(), this.home.journal().length]
    this.#replies = [...replies]
    await this.send(message)
    await eventually(() => assert.ok(ends() > endsBefore, 'the turn has not ended'))
    return incidents(this.home).slice(incidentsBefore)
  }

  /** The logged events of the latest turn, in a home with one session. */
  lastTurn() {
    const events = this.home.sessions().flatMap(({ events }) => events)
    return events.slice(events.findLastIndex(({ type }) => type === 'turn/start'))
  }

  /** The total of tokens that Chat shows under the last turn that it has seen end. */
  async lastTurnTokens() {
    const [{ page }, briefly] = [this, { timeout: 5000 }]
    try {
      const tail = page.locator('[data-turn-tail]').last()
      await tail.getByRole('button', { name: /^Usage/ }).click(briefly)
      const usage = await page.getByRole('dialog', { name: 'Turn usage' }).innerText(briefly)
      return usage.match(/[\d,]+/)[0]
    } finally {
      await page.keyboard.press('Escape')
    }
  }

  /** Waits until the visible rows of the plugin in Chat match `patterns`, in order. */
  assertRows(patterns) {
    return eventually(async () => {
      const rows = await this.page
        .locator('.unloop-incident summary:visible')
        .evaluateAll((rows) =>
          rows.map(({ children }) => [...children].map((part) => part.textContent).join(' | ')),
        )
      assert.equal(rows.length, patterns.length, rows.join('\n'))
      rows.forEach((row, index) => assert.match(row, patterns[index]))
    })
  }
}
