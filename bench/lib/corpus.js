/** The labelled data, which is not part of the project. docs/benchmarks.md describes its files. */
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { gunzipSync } from 'node:zlib'
import { jsonLines } from '../../tests/support/records.js'

/**
 * @typedef {{ id: string, source: string, label: 'loop' | 'healthy' | 'unread', onset: number }} Labelled
 * @typedef {Labelled & { text: string, field: 'text' | 'reasoning', lang: string, prompt?: string }} Text
 * @typedef {Labelled & { events: Event[] }} Session
 * @typedef {Session & { expect: 'nothing' | 'spared' | 'cut' | 'incident' | 'slowed' | 'stop', within?: number }} Case
 *
 * @typedef {{ type: 'user', text: string, injected?: boolean, source?: string }} Input
 * @typedef {{ type: 'assistant', text?: string, reasoning?: string }} Reply
 * @typedef {{ type: 'tool', name: string, args: object, result: string, isError: boolean, tookMs?: number }} Call
 * @typedef {Input | Reply | Call} Event
 * @typedef {Reply & { calls?: Call[], call?: Call }} Step One request to the model, and the calls that it made.
 * @typedef {{ texts: Text[], prompted: Text[], sessions: Session[], reports: Session[], modern: Session[], cases: Case[], moreCases: Case[] }} Corpus
 */

/** The corpus has no times, so its events are taken to be this far apart. */
export const EVENT_GAP_MS = 5000

const FILES = [
  'texts.jsonl.gz',
  'prompted.jsonl.gz',
  'sessions.jsonl.gz',
  'reports.jsonl',
  'modern.jsonl.gz',
  'cases.jsonl.gz',
  'more-cases.jsonl.gz',
]

/**
 * Reads the command line and the corpus that it names, or exits with status 2.
 * @param {string} script
 * @param {Record<string, { type: 'boolean' | 'string' }>} options
 */
export function readCommandLine(script, options) {
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true })
    if (positionals.length !== 1) throw new Error('Name one corpus folder.')
    // npm runs a script in the package's folder, but a relative path is meant from where npm was called.
    const folder = resolve(process.env.INIT_CWD ?? '', positionals[0])
    const missing = FILES.filter((file) => !existsSync(join(folder, file)))
    if (missing.length > 0) throw new Error(`${folder} lacks ${missing.join(', ')}.`)
    const [texts, prompted, sessions, reports, modern, cases, moreCases] = FILES.map((file) =>
      readRows(join(folder, file)),
    )
    return {
      flags: values,
      corpus: /** @type {Corpus} */ ({ texts, prompted, sessions, reports, modern, cases, moreCases }),
    }
  } catch (error) {
    const flags = Object.entries(options).map(
      ([name, { type }]) => `[--${name}${type === 'string' ? ' NAME' : ''}]`,
    )
    console.error(
      `${/** @type {Error} */ (error).message}\nUsage: npm run ${script} -- ${flags.join(' ')} CORPUS`,
    )
    return process.exit(2)
  }
}

/**
 * @param {string} path
 * @returns {any[]}
 */
function readRows(path) {
  const bytes = readFileSync(path)
  return jsonLines((path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString())
}

/**
 * A session as DSH would have run it: every call belongs to a reply, if only an empty one, and the calls
 * that follow one reply are one parallel batch.
 * @param {Event[]} events
 * @returns {(Input | Step)[]}
 */
export function stepsOf(events) {
  /** @type {(Input | Step)[]} */
  const steps = []
  let followsReply = false
  for (const event of events) {
    const last = steps.at(-1)
    if (event.type !== 'tool') {
      steps.push({ ...event })
      followsReply = event.type === 'assistant'
    } else if (followsReply && last?.type === 'assistant') {
      last.calls = [...(last.calls ?? []), event]
      last.call ??= event
    } else steps.push({ type: 'assistant', calls: [event], call: event })
  }
  return steps
}

/** @param {{ label: string }} row */
export const isHealthy = ({ label }) => label === 'healthy'

/** @param {Event[]} events */
export const countCalls = (events) => events.filter(({ type }) => type === 'tool').length

/**
 * A text as the only reply of a session.
 * @param {Text} text
 * @returns {Event[]}
 */
export const eventsOf = ({ field, text, prompt = 'Go on.' }) => [
  { type: 'user', text: prompt },
  { type: 'assistant', [field]: text },
]

/**
 * @param {string} text
 * @param {number} units
 */
export const deltasOf = (text, units) =>
  Array.from({ length: Math.ceil(text.length / units) }, (_, at) => text.slice(at * units, (at + 1) * units))
