/** A DSH plugin that copies the host's log to a file: a headless run keeps it nowhere. */
import { appendFileSync } from 'node:fs'
import { format } from 'node:util'

export const name = 'test-log-copy'

/**
 * @param {any} ctx
 * @param {{ file: string }} config
 */
export function apply(ctx, { file }) {
  /** @param {{ type: string, args: unknown[] }} entry */
  const copy = ({ type, args }) => appendFileSync(file, `${type}: ${format(...args)}\n`)
  // The buffer holds what was logged before this plugin loaded.
  ctx.logger.buffer.forEach(copy)
  ctx.logger.exporter({ levels: { default: 2 }, export: copy })
}
