import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { PLAN } from '../support/loops.js'
import { folderFor } from '../support/scratch.js'
import { launchBrowser } from '../web/web-app.js'
import { Log, readAgain, RUNAWAY_TEXT, troubled } from './support/logs.js'
import { cli, scan } from './support/run.js'

const WORDS =
  'amber birch cedar delta ember fjord grove heron inlet jetty knoll larch maple north otter'.split(' ')
const sentence = (n) => `The ${WORDS[n % 15]} lies beside the ${WORDS[Math.floor(n / 15)]}.`
/** Every `gap`th line is the same. */
const wavering = (gap) =>
  Array.from({ length: 30 }, (_, n) => (n % gap ? sentence(n + gap * 20) : 'Let me look again.')).join('\n')
const TEXTS = [wavering(7), wavering(5), wavering(4), wavering(3), wavering(2)]
const log = new Log()
  .times(5, (log, n) => log.say('Go on').reply({ text: TEXTS[n] }))
  .reply({ text: 'Done.' })

describe('study', () => {
  it('gives the densities that the addon does, and what scan finds under each preset', async (t) => {
    const folder = folderFor(t, { 'log.jsonl': log })
    const { stdout, status } = await cli(folder, ['study', '.', '--json'])
    const { density, presets } = JSON.parse(stdout)
    const expected = TEXTS.map((text) => Math.floor(loadAddon().addon.density(text, 12) * 1000) / 1000)

    assert.deepEqual(
      [density.messages, density.percentiles.p50, density.percentiles.max],
      [5, expected[2], expected[4]],
    )
    for (const { from, to, messages } of density.histogram) {
      assert.equal(messages, expected.filter((value) => from <= value && value < to).length)
    }
    for (const { preset, incidents } of presets) {
      assert.equal(incidents, (await scan(folder, '.', '--set', `preset=${preset}`)).summary.incidents)
    }
    assert.deepEqual(
      presets.map(({ preset }) => preset),
      ['conservative', 'balanced', 'aggressive'],
    )
    assert.ok(presets[0].incidents < presets[2].incidents)
    assert.equal(status, 0)
  })

  it('prints percentiles, a histogram, and a column for a density of its own', async (t) => {
    const { stdout } = await cli(folderFor(t, { 'log.jsonl': log }), [
      'study',
      '.',
      '--set',
      'repeatDensity=0.9',
    ])
    assert.match(stdout, /Density of 5 messages[^]*Left out: 1 message [^]*p50 0\.\d{3}[^]*0\.\d\d +1 █/)
    assert.match(
      stdout,
      /conservative +balanced +aggressive +\*custom\n +repeatDensity +0\.50 +0\.35 +0\.25 +0\.90/,
    )
  })

  const study = async (t, logs, ...args) => cli(folderFor(t, logs), ['study', '.', ...args])
  const long = (log = new Log()) => log.costing(1000).say('Go').times(100, readAgain).endTurn()

  it('leads with loops over time and their cost, and ends with a recommendation', async (t) => {
    const daysLater = (days) => {
      const log = long()
      log.events.forEach((event) => (event.time += days * 86_400_000))
      return [`${days}.jsonl`, log]
    }
    const { stdout } = await study(t, Object.fromEntries([0, 1, 9].map(daysLater)))
    assert.match(
      stdout,
      /^Read 3 sessions.*\n3 loops: 3 ran on\.\n +Cost of loops:.* 297 requests, 297,000 tokens/,
    )
    assert.match(
      stdout,
      /Replayed with the defaults: mode stop[^]*2026-01-02 +1 +99 +99,000 +█+\n.*01-03.*\n.*01-11/,
    )
    assert.match(stdout, /Recommendation\n +Run the guard with this config.* 3 loops .*requests.*\n$/)
  })

  const noticed = new Log().costing(1000).say('Go').times(6, readAgain).notice('repeated-call: again')
  noticed.times(94, readAgain).endTurn()
  const cutThrice = (log) =>
    log.say('Go').cut({ text: RUNAWAY_TEXT }).cut({ text: RUNAWAY_TEXT }).stop({ text: RUNAWAY_TEXT })
  const advice = [
    ['no loop', new Log().say('Hi').reply({ text: 'Hello.' }), [], /^Keep this config: it finds no loop/],
    ['observe mode', long(), ['--set', 'mode=observe'], /^Leave observe mode/],
    ['a config that never stops', noticed, ['--set', 'mode=remind'], /^Set `mode: stop`.* \d\d requests/],
    ['a live guard that never stopped', noticed, [], /^Use this config: 1 loop went on past/],
    ['cuts that are off', troubled(4), ['--set', 'cutStreams=false'], /^Set `cutStreams: true`/],
    ['retries that fail', new Log().times(2, cutThrice), [], /^Try `retryReasoningEffort`.* 0 of 4/],
  ]
  for (const [name, log, args, expected] of advice) {
    it(`recommends what fits ${name}`, async (t) => {
      const { recommendation } = JSON.parse((await study(t, { 'log.jsonl': log }, '--json', ...args)).stdout)
      assert.match(recommendation[0], expected)
    })
  }

  it('counts a reply that was cut live as a runaway under a preset that needs more of it', async (t) => {
    const { incidents } = await scan(
      folderFor(t, { 'a.jsonl': new Log().reply({ text: RUNAWAY_TEXT }) }),
      '.',
    )
    const cutLive = (log) =>
      log
        .say('Go')
        .cut({ text: RUNAWAY_TEXT.slice(0, incidents[0].offset + 1) })
        .reply({ text: 'Done.' })
    const { stdout } = await study(t, { 'log.jsonl': new Log().times(13, cutLive) })
    assert.match(
      stdout,
      /Loops +13 +13 +13\n +Runaway replies +13 +13 +13\n +of these, cut live before it decided +13 +0 +0\n/,
    )
  })
})

describe('study --html', () => {
  async function report(t, log, ...args) {
    const folder = folderFor(t, { 'log.jsonl': log })
    assert.equal((await cli(folder, ['study', '.', '--html', 'report.html', ...args])).status, 0)
    return readFileSync(join(folder, 'report.html'), 'utf8')
  }

  it('has a chart, and each loop from its onset, with nothing to fetch', async (t) => {
    const page = await report(t, troubled(4))
    const [calls, reply] = [
      ...page.matchAll(/<pre>([^]*?)<span class="onset">onset<.*?<mark>([^]*?)<\/mark>/g),
    ]

    assert.match(page, /<svg[^]*<rect/)
    assert.equal(calls[2].match(/a\.txt {2}⟶ {2}The contents/g).length, 6)
    assert.ok(reply[1].startsWith(PLAN.slice(0, 60)), reply[1])
    assert.match(reply[2], /^[^]{0,25}(OK\. Write it\. Run it\.\n){20}/)
    assert.match(page, />Began at character \d+, caught at \d+, went on for [\d,]+ more\.</)
    assert.doesNotMatch(page, /src=|href=|url\(|<script/)
  })

  it('is in the language of the sessions, unless the config names one', async (t) => {
    const chinese = new Log().say('修一下解析器').reply({ text: '好。写。执行。\n'.repeat(600) })
    assert.match(await report(t, chinese), /lang="zh-CN"[^]*失控的回复[^]*截断 1 次/)
    assert.match(await report(t, chinese, '--set', 'language=en'), /lang="en"[^]*Runaway reply[^]*1 cut/)
  })

  it("keeps the person's language after a restart, and whatever subagents or empty sessions hold", async (t) => {
    const child = new Log(4, { id: 'child', parentSession: 'session-v4' }).say('Check the parser')
    const restarted = new Log().say('修一下解析器').reply({ text: '好了。' }).add('session/end-seed', {})
    const folder = folderFor(t, { 'a.jsonl': restarted, 'b.jsonl': child, 'c.jsonl': new Log(3) })
    await cli(folder, ['study', '.', '--html', 'report.html'])
    assert.match(readFileSync(join(folder, 'report.html'), 'utf8'), /lang="zh-CN"/)
  })

  it('names its mode, and tells what the guard did from what that mode would do', async (t) => {
    const log = new Log().say('Go').times(6, readAgain).notice('repeated-call: again').times(4, readAgain)
    const page = await report(t, log.times(5, (log) => log.refusal('read', { file_path: 'a.txt' })).stop())
    assert.match(page, /Replayed with the defaults: mode stop/)
    assert.match(
      page,
      /<article>[^]*>stopped<[^]*guard did<dd>1 notice, 5 refusals, 1 stop\s+<dt>Would do<dd>1 notice\s/,
    )
  })

  it('shows the costliest loops when there are too many for a page', async (t) => {
    const log = new Log().times(700, (log, n) =>
      log
        .costing(n === 1 ? 9999 : 200)
        .say('Go')
        .times(6, readAgain),
    )
    const page = await report(t, log)
    assert.equal(page.match(/<article>/g).length, 300)
    assert.match(page, /the 300 costliest[^]*49,995 tokens/)
  })

  it('fits a phone: every bar and every figure is within 360 pixels', async (t) => {
    const browser = await launchBrowser()
    t.after(() => browser.close())
    const page = await browser.newPage({ viewport: { width: 360, height: 700 } })
    const log = new Log().costing(94_000_000).say('Go').times(300, readAgain).reply({ text: RUNAWAY_TEXT })
    for (const language of ['en', 'zh']) {
      await page.setContent(
        await report(t, log, '--set', `language=${language}`, '--set', 'repeatDensity=0.9'),
      )
      const boxes = await page.locator('td, th, dd, rect').evaluateAll((all) =>
        all.map((part) => ({
          name: part.localName,
          spill: part.scrollWidth - part.clientWidth,
          ...part.getBoundingClientRect().toJSON(),
        })),
      )
      assert.deepEqual(
        boxes.filter(({ left, right, spill }) => left < 0 || right > 360 || spill > 0),
        [],
      )
      assert.ok(boxes.filter(({ name, width }) => name === 'rect' && width > 100).length >= 2)
    }
  })

  it('shows markup from a log as text', async (t) => {
    const evil = '</pre></mark>"\'><img src=x onerror=alert(1)><script>alert(2)</script>'
    const hostile = new Log(4, { id: evil })
      .add('session/title', { title: evil })
      .say(evil)
      .times(6, (log) => log.call(evil, { evil }, evil))
      .reply({ text: `${evil} again and again\n`.repeat(400) })
    const page = await report(t, hostile)
    assert.equal(page.match(/<pre>/g).length, 2)
    assert.match(page, /onerror=alert/)
    assert.doesNotMatch(page, /<img|<script/)
  })

  it('never takes the place of a log', async (t) => {
    const folder = folderFor(t, { 'sessions/log.jsonl': log })
    const slip = await cli(folder, ['study', '--html', 'sessions/log.jsonl'])
    const nowhere = await cli(folder, ['study', '--html', 'gone/report.html'])
    assert.equal(readFileSync(join(folder, 'sessions/log.jsonl'), 'utf8'), String(log))
    assert.match(nowhere.stderr, /cannot write the report gone.report\.html/)
    assert.deepEqual([slip.status, nowhere.status], [2, 2])
  })
})
