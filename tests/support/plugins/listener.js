/** Another author's plugin, which listens for incidents. */
import { appendFileSync } from 'node:fs'

export const name = 'listener'

/**
 * @param {any} ctx
 * @param {{ events: string, fails?: boolean }} config `events` is the file to write, as JSON lines.
 */
export function apply(ctx, { events, fails }) {
  if (fails) {
    ctx.on('unloop/incident', () => {
      throw new Error('a listener threw')
    })
    ctx.on('unloop/incident', () => Promise.reject(new Error('a listener rejected')))
  }
  ctx.on('unloop/incident', (/** @type {unknown} */ incident) =>
    appendFileSync(events, `${JSON.stringify(incident)}\n`),
  )
}
