/** Invented cases, each with one right answer. */
import { countCalls, isHealthy } from '../lib/corpus.js'
import { replay, startRuntime } from '../lib/plugin.js'
import { allBut } from './goals.js'
import { hinders, holds, isAlarm } from './sessions.js'

/** @typedef {import('../lib/corpus.js').Case} Case */

const [observing, denying] = [startRuntime({ mode: 'observe' }), startRuntime({ mode: 'deny' })]

/** @param {import('../lib/plugin.js').Incident} incident */
const isCut = ({ kind }) => kind === 'runaway-stream'
/** @param {Case} row */
const isSound = ({ expect }) => expect === 'nothing' || expect === 'spared'

/** @param {import('../lib/corpus.js').Session} report */
function isReportRight(report) {
  const incidents = replay(observing, report.events)
  if (isHealthy(report)) return !incidents.some(isAlarm)
  return countCalls(report.events) > 0 ? incidents.length > 0 : incidents.some(isCut)
}

/** @param {Case} row */
function isCaseRight(row) {
  const { events, expect, within = Infinity } = row
  const incidents = replay(observing, events)
  if (isSound(row)) {
    return ![...incidents, ...replay(denying, events)].some(expect === 'spared' ? hinders : isAlarm)
  }
  if (expect === 'cut') return incidents.some((incident) => isCut(incident) && incident.offset <= within)
  const inTime = incidents.filter(({ afterCalls }) => afterCalls <= within)
  if (expect === 'stop') return inTime.some(({ action }) => action === 'stop')
  return expect === 'slowed' ? inTime.some(holds) : inTime.length > 0
}

/**
 * @param {import('../lib/corpus.js').Corpus} corpus
 * @returns {import('./goals.js').Measured}
 */
export function measureCases({ reports, cases, moreCases }) {
  const all = [...cases, ...moreCases]
  const loops = all.filter((row) => !isSound(row))
  /** @type {(name: string, rows: Case[], allowed: number) => import('./goals.js').Goal} */
  const goal = (name, rows, allowed) => {
    const wrong = rows.filter((row) => !isCaseRight(row))
    return allBut(name, wrong, rows.length, [allowed, rows.length])
  }
  const wrongReports = reports.filter((row) => !isReportRight(row))
  const [ofText, ofCalls] = [true, false].map((wanted) =>
    loops.filter(({ expect }) => (expect === 'cut') === wanted),
  )
  return {
    goals: [
      allBut('report cases right', wrongReports, reports.length, [0, 20]),
      goal('cases: healthy work left alone', all.filter(isSound), 0),
      goal('cases: runaway replies cut', ofText, 3),
      goal('cases: loops of calls caught', ofCalls, 3),
    ],
  }
}
