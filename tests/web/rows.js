/** The rows that Chat makes of a session's events, without a browser. */
import { loopNodes } from '../../js/client/chat.js'
import { loopFacts, markOf } from '../../js/client/loop-facts.js'

/** The facts of each visible row. `ask` stands for the route that gives the records for some marks. */
export function rowsOf(events, ask = () => []) {
  const nodes = []
  let previous, turn, step
  for (const event of events) {
    if (event.type === 'step/start') ({ turn, step } = event.data)
    if (!loopNodes.match(event)) continue
    const match = { event, location: { turn: { turn, steps: [{ step }] } } }
    // The host replays an event whenever its step or turn changes.
    loopNodes.start({}, match, { previous: () => previous })
    previous = { state: loopNodes.start({}, match, { previous: () => previous }) }
    nodes.push(loopNodes.buildViewNode(previous))
  }
  const rows = nodes.filter(({ visibility }) => visibility === 'visible').map(({ data }) => data.acts.all())
  const records = ask(rows.map(markOf))
  return rows.map((acts) => loopFacts(acts, records))
}
