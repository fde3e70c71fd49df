/** Invented cases, each with one right answer. */
import { countCalls, isHealthy } from '../lib/corpus.js'
import { replay, startRuntime } from '../lib/plugin.js'
import { allBut } from './goals.js'

const [observing, denying] = [startRuntime({ mode: 'observe' }), startRuntime({ mode: 'deny' })]

/** @param {import('../lib/plugin.js').Incident} incident */
const isCut = ({ kind }) => kind === 'runaway-stream'

/** @param {import('../lib/corpus.js').Session} report */
function isReportRight(report) {
  const incidents = replay(observing, report.events)
  if (isHealthy(report)) return incidents.length === 0
  return countCalls(report.events) > 0 ? incidents.length > 0 : incidents.some(isCut)
}

/** @param {import('../lib/corpus.js').Case} row */
function isCaseRight({ events, expect, within = Infinity }) {
  const incidents = replay(observing, events)
  if (expect === 'nothing') return incidents.length === 0 && replay(denying, events).length === 0
  if (expect === 'cut') return incidents.some((incident) => isCut(incident) && incident.offset <= within)
  const inTime = incidents.filter(({ afterCalls }) => afterCalls <= within)
  return expect === 'stop' ? inTime.some(({ action }) => action === 'stop') : inTime.length > 0
}

/**
 * @param {import('../lib/corpus.js').Corpus} corpus
 * @returns {import('./goals.js').Measured}
 */
export function measureCases({ reports, cases }) {
  const wrongReports = reports.filter((row) => !isReportRight(row))
  const wrongCases = cases.filter((row) => !isCaseRight(row))
  return {
    goals: [
      allBut('report cases right', wrongReports, reports.length, [0, 20]),
      allBut('other cases right', wrongCases, cases.length, [0, 39]),
    ],
  }
}
