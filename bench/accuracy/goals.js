/** Goals, and the table that shows whether they are met. */
import { printTable } from '../lib/table.js'

/**
 * @typedef {object} Goal
 * @property {string} name
 * @property {string | number} result
 * @property {string} wanted
 * @property {boolean} isMet
 * @property {{ id: string }[]} wrong
 *
 * @typedef {object} Measured What one part of the benchmark found.
 * @property {Goal[]} goals
 * @property {() => void} [printDetails]
 * @property {() => Promise<void>} [printPeers]
 */

/**
 * A goal on how many rows may go wrong. It is stated for the public corpus, and scales with any other.
 * @param {string} name
 * @param {{ id: string }[]} wrong
 * @param {number} total
 * @param {[allowed: number, of: number]} limit
 * @returns {Goal}
 */
export function atMost(name, wrong, total, [allowed, of]) {
  const most = Math.floor((allowed * total) / of)
  const isMet = total > 0 && wrong.length <= most
  return { name, result: `${wrong.length} of ${total}`, wanted: `at most ${most}`, isMet, wrong }
}

/**
 * The same goal, shown by the rows that went right.
 * @type {typeof atMost}
 */
export function allBut(name, wrong, total, [allowed, of]) {
  const result = `${total - wrong.length} of ${total}`
  const wanted = `at least ${total - Math.floor((allowed * total) / of)}`
  return { ...atMost(name, wrong, total, [allowed, of]), result, wanted }
}

/** @param {Goal[]} goals */
export function printGoals(goals) {
  printTable(
    'dsh-unloop, default config',
    ['measure', 'result', 'goal', 'met'],
    goals.map(({ name, result, wanted, isMet }) => [name, result, wanted, isMet ? 'yes' : 'NO']),
  )
  console.log()
  for (const { name, wrong } of goals) {
    if (wrong.length > 0) console.log(`Against ${name}: ${wrong.map(({ id }) => id).join(', ')}`)
  }
}
