/** How well replies that loop are cut, and healthy ones left alone. */
import { deltasOf, eventsOf, isHealthy } from '../lib/corpus.js'
import { median } from '../lib/median.js'
import { textPeers } from '../lib/peers.js'
import { replay, startRuntime } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { allBut, atMost } from './goals.js'

/** @typedef {import('../lib/corpus.js').Text} Text */

const COLUMNS = ['recall', 'false cuts', 'median delay', '90th percentile']
/** A shorter loop was ended by a small token cap, and cannot tell a patient detector from a blind one. */
const SHORTEST_LOOP = 6000

const observing = startRuntime({ mode: 'observe' })

/** @param {Text} row */
const repositoryOf = ({ source }) => source.split(/[:@]/)[0]

/** @param {number} delay */
const shown = (delay) => (delay < Infinity ? delay : 'none')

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
  return { loops, healthy, missed, falseCuts, delay, cells }
}

/**
 * @param {string} name
 * @param {Text[]} rows
 * @param {Record<'missed' | 'falseCuts' | 'notices', [allowed: number, of: number]> & { delay: number }} goal
 * @returns {import('./goals.js').Measured}
 */
function measureReplies(name, rows, goal) {
  const texts = rows.filter((row) => isHealthy(row) || row.text.length - row.onset >= SHORTEST_LOOP)
  const incidents = new Map(texts.map((row) => [row, replay(observing, eventsOf(row))]))
  /** @param {Text} row */
  const cutAt = (row) => incidents.get(row)?.find(({ kind }) => kind === 'runaway-stream')?.offset ?? Infinity
  /** @param {Text} row */
  const hasNotice = (row) => Boolean(incidents.get(row)?.some(({ action }) => action === 'notice'))
  const { loops, healthy, missed, falseCuts, delay, cells } = score(texts, cutAt)
  const [wanted, isMet] = [`at most ${goal.delay}`, delay <= goal.delay]

  return {
    goals: [
      atMost(`${name}: false cuts`, falseCuts, healthy.length, goal.falseCuts),
      allBut(`${name}: loops cut`, missed, loops.length, goal.missed),
      { name: `${name}: median delay`, result: shown(delay), wanted, isMet, wrong: [] },
      atMost(`${name}: false notices`, healthy.filter(hasNotice), healthy.length, goal.notices),
    ],
    printDetails() {
      const bySource = [...new Set(texts.map(repositoryOf))].toSorted().map((source) => {
        const own = texts.filter((row) => repositoryOf(row) === source)
        return [source, ...score(own, cutAt).cells]
      })
      printTable(`${name}, by source`, ['source', ...COLUMNS], bySource)
    },
    async printPeers() {
      const peers = Object.values(await textPeers()).map((peer) => {
        return [peer.name, ...score(texts, ({ text }) => verdictOf(peer.create(), text)).cells]
      })
      printTable(`${name}, 16 units a delta`, ['guard', ...COLUMNS], [['dsh-unloop', ...cells], ...peers])
    },
  }
}

/** @param {import('../lib/corpus.js').Corpus} corpus */
export const measurePrompted = ({ prompted }) =>
  measureReplies('prompted', prompted, {
    falseCuts: [6, 6101],
    missed: [8, 62],
    delay: 2000,
    notices: [6, 6101],
  })

/** @param {import('../lib/corpus.js').Corpus} corpus */
export const measureTexts = ({ texts }) =>
  measureReplies('texts', texts, { falseCuts: [1, 3442], missed: [19, 89], delay: 6000, notices: [2, 3442] })

/**
 * @param {import('../lib/peers.js').TextDetector} detector
 * @param {string} text
 */
function verdictOf(detector, text) {
  const at = deltasOf(text, 16).findIndex((delta) => detector.push(delta))
  return at >= 0 ? Math.min((at + 1) * 16, text.length) : detector.flush() ? text.length : Infinity
}
