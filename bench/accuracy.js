/** Measures the guard on a labelled corpus, beside its peers. With `--check`: no peers, and status 1 on a miss. */
import { deltasOf, eventsOf, readCommandLine } from './lib/corpus.js'
import { median } from './lib/median.js'
import { callPeers, textPeers } from './lib/peers.js'
import { replay, startRuntime } from './lib/plugin.js'
import { printTable } from './lib/table.js'

/**
 * @typedef {import('./lib/corpus.js').Text} Text
 * @typedef {import('./lib/corpus.js').Session} Session
 * @typedef {import('./lib/plugin.js').Incident} Incident
 */

const { flags, corpus } = readCommandLine('bench:accuracy', { check: { type: 'boolean' } })

/** @param {{ label: string }} row */
const isHealthy = ({ label }) => label === 'healthy'
/** @param {Session} session */
const callsFromOnset = ({ events, onset }) => events.slice(onset).filter(({ type }) => type === 'tool').length
const textLoops = corpus.texts.filter((row) => !isHealthy(row) && row.text.length - row.onset >= 2000)
const healthyTexts = corpus.texts.filter(isHealthy)
const callLoops = corpus.sessions.filter((row) => !isHealthy(row) && callsFromOnset(row) >= 8)
const healthySessions = corpus.sessions.filter(isHealthy)

// Observe mode records what the default mode would do, and lets a recorded session run on.
const [observing, denying] = [startRuntime({ mode: 'observe' }), startRuntime({ mode: 'deny' })]
const textIncidents = new Map(
  [...textLoops, ...healthyTexts].map((row) => [row, replay(observing, eventsOf(row))]),
)

/** @param {Incident} incident */
const isCut = ({ kind }) => kind === 'runaway-stream'
/** @param {Text} row */
const cutAt = (row) => textIncidents.get(row)?.find(isCut)?.offset ?? Infinity
/** @param {Text} row */
const hasNotice = (row) => Boolean(textIncidents.get(row)?.some(({ action }) => action === 'notice'))
/** @param {Session} session Some of the recorded harnesses really do inject one text again and again. */
const hasAlarm = ({ events }) => replay(observing, events).some(({ kind }) => kind !== 'duplicate-context')
/** @param {Session} session */
const isStopped = ({ events }) => replay(denying, events).some(({ action }) => action !== 'notice')

/** @param {Session} report */
function isRight(report) {
  const incidents = replay(observing, report.events)
  if (isHealthy(report)) return incidents.length === 0
  return report.events.some(({ type }) => type === 'tool') ? incidents.length > 0 : incidents.some(isCut)
}

/**
 * @param {(row: Text) => number} verdictAt Infinity for no verdict.
 * @param {(row: Text) => boolean} [keep]
 */
function measureText(verdictAt, keep = () => true) {
  const [loops, healthy] = [textLoops.filter(keep), healthyTexts.filter(keep)]
  const delays = loops.map((row) => verdictAt(row) - row.onset)
  const missed = loops.filter((_, at) => delays[at] === Infinity)
  const falseCuts = healthy.filter((row) => verdictAt(row) < Infinity)
  const delay = median(delays) ?? Infinity
  const cells = [
    `${loops.length - missed.length} of ${loops.length}`,
    `${falseCuts.length} of ${healthy.length}`,
    delay < Infinity ? delay : 'none',
  ]
  return { missed, falseCuts, delay, cells }
}

/**
 * A goal on the rows that went wrong. It is stated for the public corpus, and scales with any other.
 * @param {string} name
 * @param {{ id: string }[]} wrong
 * @param {number} total
 * @param {[allowed: number, of: number]} limit
 */
function goal(name, wrong, total, [allowed, of]) {
  const most = Math.floor((allowed * total) / of)
  const isRecall = /recall|right/.test(name)
  const [result, wanted] = isRecall
    ? [total - wrong.length, `at least ${total - most}`]
    : [wrong.length, `at most ${most}`]
  return { name, result: `${result} of ${total}`, wanted, isMet: total > 0 && wrong.length <= most, wrong }
}

const ours = measureText(cutAt)
const [missedCalls, falseAlarms] = [
  callLoops.filter((row) => !hasAlarm(row)),
  healthySessions.filter(hasAlarm),
]
const goals = [
  goal('text recall', ours.missed, textLoops.length, [9, 197]),
  goal('false cuts', ours.falseCuts, healthyTexts.length, [3, 3442]),
  goal('false notices', healthyTexts.filter(hasNotice), healthyTexts.length, [3, 3442]),
  { name: 'median delay', result: ours.cells[2], wanted: 'at most 800', isMet: ours.delay <= 800, wrong: [] },
  goal('call recall', missedCalls, callLoops.length, [2, 38]),
  goal('healthy sessions with an alarm', falseAlarms, healthySessions.length, [3, 323]),
  goal(
    'healthy sessions stopped in deny mode',
    healthySessions.filter(isStopped),
    healthySessions.length,
    [0, 323],
  ),
  goal(
    'report cases right',
    corpus.reports.filter((row) => !isRight(row)),
    corpus.reports.length,
    [0, 20],
  ),
]
printTable(
  'dsh-unloop, default config',
  ['measure', 'result', 'goal', 'met'],
  goals.map(({ name, result, wanted, isMet }) => [name, result, wanted, isMet ? 'yes' : 'NO']),
)
console.log()
for (const { name, wrong } of goals) {
  if (wrong.length > 0) console.log(`Against ${name}: ${wrong.map(({ id }) => id).join(', ')}`)
}

const TEXT_COLUMNS = ['recall', 'false cuts', 'median delay']
/** @param {Text} row */
const repositoryOf = ({ source }) => source.split(/[:@]/)[0]
const repositories = [...new Set(corpus.texts.map(repositoryOf))].toSorted()
printTable(
  'Text, by source',
  ['source', ...TEXT_COLUMNS],
  repositories.map((name) => [name, ...measureText(cutAt, (row) => repositoryOf(row) === name).cells]),
)

if (flags.check) process.exitCode = goals.every(({ isMet }) => isMet) ? 0 : 1
else await printPeers()

async function printPeers() {
  const textRows = Object.values(await textPeers()).map(({ name, create }) => {
    const { cells } = measureText(({ text }) => {
      const detector = create()
      const at = deltasOf(text, 16).findIndex((delta) => detector.push(delta))
      return at >= 0 ? Math.min((at + 1) * 16, text.length) : detector.flush() ? text.length : Infinity
    })
    return [name, ...cells]
  })
  printTable(
    'Text, 16 units a delta',
    ['guard', ...TEXT_COLUMNS],
    [['dsh-unloop', ...ours.cells], ...textRows],
  )

  /** @type {(name: string, caught: number, alarms: number) => string[]} */
  const callRow = (name, caught, alarms) => [
    name,
    `${caught} of ${callLoops.length}`,
    `${alarms} of ${healthySessions.length}`,
  ]
  const callRows = [callRow('dsh-unloop', callLoops.length - missedCalls.length, falseAlarms.length)]
  for (const peer of await callPeers()) {
    callRows.push(
      callRow(peer.name, await countAlarms(peer, callLoops), await countAlarms(peer, healthySessions)),
    )
  }
  printTable('Calls', ['guard', 'recall', 'false alarms'], callRows)
}

/**
 * @param {import('./lib/peers.js').CallPeer} peer
 * @param {Session[]} sessions
 */
async function countAlarms(peer, sessions) {
  let count = 0
  for (const { events } of sessions) {
    const watch = peer.create()
    let isRaised = false
    for (const event of events) isRaised ||= Boolean(await watch(event))
    count += Number(isRaised)
  }
  return count
}
