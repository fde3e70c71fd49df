/** Writes sessions as DSH v4 logs: one zstd frame for the header, and one for each input or step. Needs Node 24. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { EVENT_GAP_MS, stepsOf } from '../lib/corpus.js'

/**
 * @param {import('../lib/corpus.js').Input | import('../lib/corpus.js').Step} step
 * @param {string} id
 * @returns {{ type: string, data: object, surfaceOp?: string }[]}
 */
function eventsOfStep(step, id) {
  const surfaceOp = 'append'
  if (step.type === 'user') {
    const source = { kind: step.injected ? 'injected' : 'user' }
    const data = { id, role: 'user', content: [{ type: 'text', text: step.text }], source }
    return [{ type: 'user/message', data, surfaceOp }]
  }
  const { reasoning, text, call } = step
  const made = call && { name: call.name, arguments: JSON.stringify(call.args) }
  const content = [
    reasoning && { type: 'reasoning', text: reasoning },
    text && { type: 'text', text },
    made && { type: 'tool-call', id, ...made },
  ].filter(Boolean)
  const message = { id, role: 'assistant', content, source: { kind: 'model' } }
  const reply = { type: 'assistant/message', data: { message }, surfaceOp }
  if (!call) return [reply]
  const result = {
    id: `${id}-result`,
    role: 'tool',
    source: { kind: 'tool', callId: id },
    toolCallId: id,
    content: [{ type: 'text', text: call.result }],
    isError: call.isError,
  }
  return [
    reply,
    { type: 'tool/call', data: { callId: id, ...made } },
    { type: 'tool/result', data: { message: result }, surfaceOp },
  ]
}

/** @param {object[]} rows */
function frame(rows) {
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join('')
  return /** @type {any} */ (zlib).zstdCompressSync(lines)
}

const [input, root] = process.argv.slice(2)
/** @type {import('../lib/corpus.js').Event[][]} */
const sessions = JSON.parse(readFileSync(input, 'utf8'))
sessions.forEach((events, number) => {
  const id = `session-${number}`
  let seq = 0
  const steps = stepsOf(events).map((step, at) =>
    eventsOfStep(step, `message-${at}`).map(({ type, ...rest }) => ({
      type,
      seq: seq++,
      time: (at + 1) * EVENT_GAP_MS,
      ...rest,
    })),
  )
  const header = { type: 'session', version: 4, id, createdAt: 0, cwd: '/workspace' }
  mkdirSync(join(root, 'workspace', id), { recursive: true })
  writeFileSync(
    join(root, 'workspace', id, 'session.v4.jsonl.zstd'),
    Buffer.concat([[header], ...steps].map(frame)),
  )
})
