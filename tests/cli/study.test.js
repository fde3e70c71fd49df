import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { PLAN } from '../support/loops.js'
import { folderFor } from '../support/scratch.js'
import { Log, troubled } from './support/logs.js'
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
})

describe('study --html', () => {
  async function report(t, log, ...args) {
    const folder = folderFor(t, { 'log.jsonl': log })
    assert.equal((await cli(folder, ['study', '.', '--html', 'report.html', ...args])).status, 0)
    return readFileSync(join(folder, 'report.html'), 'utf8')
  }

  it('has a chart, and each incident from its onset, with nothing to fetch', async (t) => {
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
    assert.match(await report(t, chinese), /lang="zh-CN"[^]*会截断并重试/)
    assert.match(await report(t, chinese, '--set', 'language=en'), /lang="en"[^]*would cut and retry/)
  })

  it('shows markup from a log as text', async (t) => {
    const evil = '</pre></mark>"\'><img src=x onerror=alert(1)><script>alert(2)</script>'
    const hostile = new Log(4, { id: evil })
      .add('session/title', { title: evil })
      .say(evil)
      .times(6, (log) => log.call(evil, { evil }, evil))
      .reply({ text: `${evil} again and again\n`.repeat(400) })
    const page = await report(t, hostile)
    assert.equal(page.match(/<article>/g).length, 2)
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
