/** A DSH plugin that copies the host's log to a file: a headless run keeps it nowhere. */
import { appendFileSync } from 'node:fs'
import { format } from 'node:util'

export const name = 'test-log-copy'

export function apply(ctx, { file }) {
  const copy = ({ type, args }) => appendFileSync(file, `${type}: ${format(...args)}\n`)
  ctx.logger.buffer.forEach(copy)
  ctx.logger.exporter({ levels: { default: 2 }, export: copy })
}
