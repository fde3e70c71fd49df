/** All that the guard reports on a corpus. */
import { eventsOf } from './corpus.js'
import { replay, startRuntime } from './plugin.js'

/**
 * The incidents of each row, in the mode that records them all and in the one that refuses calls.
 * @param {import('./corpus.js').Corpus} corpus
 */
export function everyIncident({ texts, prompted, ...files }) {
  // Two runs must not differ by the time at which they ran.
  Date.now = () => 0
  const rows = [
    ...[...texts, ...prompted].map((row) => ({ id: row.id, events: eventsOf(row) })),
    ...Object.values(files).flat(),
  ]
  return ['observe', 'deny'].flatMap((mode) => {
    const runtime = startRuntime({ mode })
    return rows.map(({ id, events }) => ({ id, mode, incidents: replay(runtime, events) }))
  })
}
