/** How well loops of calls are caught and ended in recorded sessions, and healthy sessions left alone. */
import { countCalls, isHealthy } from '../lib/corpus.js'
import { median } from '../lib/median.js'
import { callPeers } from '../lib/peers.js'
import { replay, startRuntime } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { allBut, atMost } from './goals.js'

/**
 * @typedef {import('../lib/corpus.js').Session} Session
 * @typedef {import('../lib/corpus.js').Corpus} Corpus
 * @typedef {import('./goals.js').Measured} Measured
 * @typedef {import('../lib/plugin.js').Incident} Incident
 */

/** A loop of this many calls is long. */
const LONG_LOOP_CALLS = 40
const MOST_CALLS_UNTIL_HELD = 25

// Observe mode records what the default mode would do, and lets a recorded session run on.
const [observing, denying] = [startRuntime({ mode: 'observe' }), startRuntime({ mode: 'deny' })]

/** @param {Session} session */
const callsFromOnset = ({ events, onset }) => countCalls(events.slice(onset))
/** @param {Incident} incident A wait does no harm. */
export const isAlarm = ({ action }) => action !== 'wait'
/** @param {Incident} incident */
export const holds = ({ action }) => action === 'wait' || action === 'stop'
/** @param {Incident} incident */
export const hinders = ({ action }) => ['deny', 'cut', 'stop'].includes(action)

/** @param {Session} session Some of the recorded harnesses really do inject one text again and again. */
const incidentsOf = ({ events }) =>
  replay(observing, events).filter(({ kind }) => kind !== 'duplicate-context')
/** @param {Session} session */
const hasAlarm = (session) => incidentsOf(session).some(isAlarm)
/** @param {Session} session */
const isMissed = (session) => incidentsOf(session).length === 0
/** @param {Session} session */
const isHindered = ({ events }) => replay(denying, events).some(hinders)

/** @param {Session} session */
function callsUntilHeld(session) {
  const before = countCalls(session.events.slice(0, session.onset))
  const hold = incidentsOf(session).find((incident) => holds(incident) && incident.afterCalls >= before)
  return hold ? hold.afterCalls - before : Infinity
}

/**
 * @param {Corpus} corpus
 * @returns {Measured}
 */
export function measureSessions({ sessions }) {
  const loops = sessions.filter((row) => !isHealthy(row) && callsFromOnset(row) >= 8)
  const healthy = sessions.filter(isHealthy)
  const [missed, alarmed] = [loops.filter(isMissed), healthy.filter(hasAlarm)]
  return {
    goals: [
      allBut('call recall', missed, loops.length, [1, 38]),
      atMost('healthy sessions with an alarm', alarmed, healthy.length, [0, 323]),
      atMost('healthy sessions stopped in deny mode', healthy.filter(isHindered), healthy.length, [0, 323]),
    ],
    printPeers: () => printPeers('Calls', [loops, missed], [healthy, alarmed]),
  }
}

/**
 * @param {Corpus} corpus
 * @returns {Measured}
 */
export function measureModern({ modern }) {
  const loops = modern.filter(({ label }) => label === 'loop')
  const others = modern.filter(({ label }) => label !== 'loop')
  const long = loops.filter((row) => callsFromOnset(row) >= LONG_LOOP_CALLS)
  const [missed, alarmed] = [loops.filter(isMissed), others.filter(hasAlarm)]
  const delays = long.map(callsUntilHeld)
  const [unheld, delay] = [long.filter((_, at) => delays[at] === Infinity), median(delays)]
  return {
    goals: [
      allBut('modern runs: loops caught', missed, loops.length, [3, 63]),
      allBut('modern runs: long loops slowed or stopped', unheld, long.length, [2, 32]),
      {
        name: 'modern runs: median calls until then',
        result: delay,
        wanted: `at most ${MOST_CALLS_UNTIL_HELD}`,
        isMet: delay <= MOST_CALLS_UNTIL_HELD,
        wrong: [],
      },
      atMost('modern runs: others with an alarm', alarmed, others.length, [4, 342]),
      atMost('modern runs: others stopped in deny mode', others.filter(isHindered), others.length, [0, 342]),
    ],
    printPeers: () => printPeers('Calls, in modern runs', [loops, missed], [others, alarmed]),
  }
}

/**
 * @param {string} title
 * @param {[all: Session[], missedByUs: Session[]]} looping
 * @param {[all: Session[], alarmedByUs: Session[]]} sound
 */
async function printPeers(title, [loops, missed], [healthy, alarmed]) {
  /** @type {(name: string, caught: number, alarms: number) => string[]} */
  const row = (name, caught, alarms) => [
    name,
    `${caught} of ${loops.length}`,
    `${alarms} of ${healthy.length}`,
  ]
  const rows = [row('dsh-unloop', loops.length - missed.length, alarmed.length)]
  for (const peer of await callPeers()) {
    rows.push(row(peer.name, await countAlarms(peer, loops), await countAlarms(peer, healthy)))
  }
  printTable(title, ['guard', 'recall', 'false alarms'], rows)
}

/**
 * @param {import('../lib/peers.js').CallPeer} peer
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
