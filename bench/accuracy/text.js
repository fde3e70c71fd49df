/** How well replies that loop are cut, and healthy ones left alone. */
import { deltasOf, eventsOf, isHealthy } from '../lib/corpus.js'
import { median } from '../lib/median.js'
import { textPeers } from '../lib/peers.js'
import { replay, startRuntime } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { allBut, atMost } from './goals.js'

/** @typedef {import('../lib/corpus.js').Text} Text */

const COLUMNS = ['recall', 'false cuts', 'median delay', '90th percentile']

/** @param {Text} row */
const repositoryOf = ({ source }) => source.split(/[:@]/)[0]

/** @param {number} delay */
const shown = (delay) => (delay < Infinity ? delay : 'none')

/**
 * @param {string} name
 * @param {number} delay
 * @param {number} most
 * @returns {import('./goals.js').Goal}
 */
function delayGoal(name, delay, most) {
  return { name, result: shown(delay), wanted: `at most ${most}`, isMet: delay <= most, wrong: [] }
}

/**
 * A cut before the labelled onset has a delay of 0, and a miss an endless one.
 * @param {Text[]} texts
 * @param {(row: Text) => number} verdictAt Infinity for no verdict.
 */
function score(texts, verdictAt) {
  const [loops, healthy] = [texts.filter((row) => !isHealthy(row)), texts.filter(isHealthy)]
  const delays = loops.map((row) => Math.max(0, verdictAt(row) - row.onset))
  const missed = loops.filter((_, at) => delays[at] === Infinity)
  const falseCuts = healthy.filter((row) => verdictAt(row) < Infinity)
  const delay = median(delays) ?? Infinity
  const longDelay = delays.toSorted((a, b) => a - b)[Math.ceil(delays.length * 0.9) - 1] ?? Infinity
  const cells = [
    `${loops.length - missed.length} of ${loops.length}`,
    `${falseCuts.length} of ${healthy.length}`,
    shown(delay),
    shown(longDelay),
  ]
  return { loops, healthy, missed, falseCuts, delays, delay, longDelay, cells }
}

/**
 * @param {import('../lib/corpus.js').Corpus} corpus
 * @returns {import('./goals.js').Measured}
 */
export function measureText(corpus) {
  const texts = corpus.texts.filter((row) => isHealthy(row) || row.text.length - row.onset >= 2000)
  const observing = startRuntime({ mode: 'observe' })
  const incidents = new Map(texts.map((row) => [row, replay(observing, eventsOf(row))]))
  /** @param {Text} row */
  const cutAt = (row) => incidents.get(row)?.find(({ kind }) => kind === 'runaway-stream')?.offset ?? Infinity
  /** @param {Text} row */
  const hasNotice = (row) => Boolean(incidents.get(row)?.some(({ action }) => action === 'notice'))
  const { loops, healthy, missed, falseCuts, delays, delay, longDelay, cells } = score(texts, cutAt)

  return {
    goals: [
      allBut('text recall', missed, loops.length, [3, 197]),
      atMost('false cuts', falseCuts, healthy.length, [2, 3442]),
      atMost('false notices', healthy.filter(hasNotice), healthy.length, [2, 3442]),
      delayGoal('median delay', delay, 700),
      delayGoal('90th percentile of delay', longDelay, 3500),
    ],
    printDetails() {
      const later = delays.filter((each) => each > 0)
      const early = `${delays.length - later.length} loops are cut before their labelled onset`
      console.log(`\n${early}. Without them the median delay is ${shown(median(later) ?? Infinity)}.`)
      const rows = [...new Set(corpus.texts.map(repositoryOf))].toSorted().map((name) => {
        const own = texts.filter((row) => repositoryOf(row) === name)
        return [name, ...score(own, cutAt).cells]
      })
      printTable('Text, by source', ['source', ...COLUMNS], rows)
    },
    async printPeers() {
      const rows = Object.values(await textPeers()).map(({ name, create }) => {
        return [name, ...score(texts, ({ text }) => verdictOf(create(), text)).cells]
      })
      printTable('Text, 16 units a delta', ['guard', ...COLUMNS], [['dsh-unloop', ...cells], ...rows])
    },
  }
}

/**
 * @param {import('../lib/peers.js').TextDetector} detector
 * @param {string} text
 */
function verdictOf(detector, text) {
  const at = deltasOf(text, 16).findIndex((delta) => detector.push(delta))
  return at >= 0 ? Math.min((at + 1) * 16, text.length) : detector.flush() ? text.length : Infinity
}
