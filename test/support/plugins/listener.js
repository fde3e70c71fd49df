/** Another author's plugin, which listens for incidents and reads the host's log. */
import { appendFileSync, writeFileSync } from 'node:fs'
import { format } from 'node:util'

export const name = 'listener'

/**
 * @param {any} ctx
 * @param {{ events: string, log: string, fails?: boolean }} config The files to write, as JSON lines.
 */
export function apply(ctx, { events, log, fails }) {
  if (fails) {
    ctx.on('unloop/incident', () => {
      throw new Error('a listener threw')
    })
    ctx.on('unloop/incident', () => Promise.reject(new Error('a listener rejected')))
  }
  ctx.on('unloop/incident', (/** @type {unknown} */ incident) =>
    appendFileSync(events, `${JSON.stringify(incident)}\n`),
  )

  // The buffer also holds what was logged before this plugin loaded.
  const { logger } = ctx
  process.on('exit', () => {
    const lines = logger.buffer.map((/** @type {any} */ { args }) => JSON.stringify(format(...args)))
    writeFileSync(log, lines.join('\n'))
  })
}
