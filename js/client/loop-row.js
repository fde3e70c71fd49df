/** The row of one loop in Chat. It speaks to the person; what the model was told is in Trajectory. */
import { createElement as h, useEffect, useState, useSyncExternalStore } from 'react'
import { ask } from './api.js'
import { languageOf } from './labels.js'
import { loopFacts, markOf } from './loop-facts.js'

/**
 * @typedef {import('./types.js').LoopRecord} LoopRecord
 * @typedef {import('./types.js').Translate} Translate
 *
 * @typedef {object} LoopRowProps
 * @property {{data: {acts: import('./chat.js').LoopActs}}} node
 * @property {string} sessionId
 * @property {<T>(select: (session: {running: boolean}) => T) => T} useSession
 * @property {Translate} t
 */

/**
 * The request that is about to go out for each session. Rows that ask together share it.
 * @type {Map<string, {marks: number[], records: Promise<LoopRecord[]>}>}
 */
const requests = new Map()

/**
 * @param {string} session
 * @param {number} mark
 */
function readRecords(session, mark) {
  const request = requests.get(session) ?? {
    marks: /** @type {number[]} */ ([]),
    records: new Promise((resolve) => setTimeout(resolve)).then(() => {
      const marks = requests.get(session)?.marks.join() ?? ''
      requests.delete(session)
      return ask('loops', { session, marks })
    }),
  }
  requests.set(session, request)
  request.marks.push(mark)
  return request.records
}

/** @param {LoopRowProps} props */
export function LoopRow({ node: { data }, sessionId, useSession, t }) {
  const acts = useSyncExternalStore(data.acts.subscribe, data.acts.all)
  const isRunning = useSession((session) => session.running)
  const [isOpen, setOpen] = useState(false)
  const [records, setRecords] = useState(/** @type {LoopRecord[]} */ ([]))
  const { action, kind, counts, story, advice, record } = loopFacts(acts, records)
  const mark = markOf(acts)

  // No event says that the model has left a loop, so the end of the turn and a click ask again.
  useEffect(() => {
    let isCurrent = true
    // Without records, the row shows what the events say.
    readRecords(sessionId, mark).then(
      (latest) => isCurrent && setRecords(latest),
      () => {},
    )
    return () => void (isCurrent = false)
  }, [sessionId, mark, acts.length, isRunning, isOpen])

  const tally = counts.map((phrase) => t(...phrase)).join(' · ')
  return h(
    'details',
    {
      className: 'unloop-incident',
      'data-action': action,
      onToggle: (/** @type {{currentTarget: HTMLDetailsElement}} */ event) =>
        setOpen(event.currentTarget.open),
    },
    h(
      'summary',
      null,
      h('b', null, t(action)),
      // The record's own summary is in the language of the conversation, which need not be the page's.
      kind && h('span', null, t(kind)),
      tally && h('small', null, tally),
    ),
    record?.excerpt && h('p', null, h('code', null, record.excerpt)),
    h('p', null, sentences([...story.map((key) => t(key)), record && costOf(record, t)], t)),
    h('p', null, t(advice)),
  )
}

/**
 * @param {unknown[]} parts
 * @param {Translate} t
 */
const sentences = (parts, t) => parts.filter(Boolean).join(languageOf(t) === 'zh' ? '' : ' ')

/**
 * @param {LoopRecord} record
 * @param {Translate} t
 */
function costOf({ requests, tokens = 0, estimatedTokens = 0 }, t) {
  if (!requests) return undefined
  const written = tokens.toLocaleString(languageOf(t))
  const parts = {
    requests: t(requests === 1 ? 'requestOnce' : 'requestCount', { count: requests }),
    tokens: t(estimatedTokens > 0 ? 'tokenEstimate' : 'tokenCount', { count: written }),
  }
  return t(tokens > 0 ? 'cost' : 'costInRequests', parts)
}
