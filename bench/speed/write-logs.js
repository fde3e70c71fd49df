/**
 * Writes sessions as DSH v4 logs: one zstd frame for the header, and one for each input or step. With
 * `bare` as the third argument, replies lack the `stream` that the host logs with them. Needs Node 24.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { EVENT_GAP_MS, stepsOf } from '../lib/corpus.js'

const [input, root, shape] = process.argv.slice(2)

/** What a real model sends at a time. */
const DELTA = /[^]{1,3}/gu

/**
 * The host's record of how a block was streamed: every delta with its delay, then the whole block again.
 * @param {{ type: string, text?: string, arguments?: string }} block
 * @param {number} index
 */
function streamOfBlock(block, index) {
  const deltas = (block.text ?? block.arguments ?? '').match(DELTA) ?? []
  const dt = deltas.slice(1).map((delta) => delta.charCodeAt(0) % 20)
  return [
    { type: 'chunk', time: 0, chunk: { type: 'block-start', index, blockType: block.type } },
    { type: `${block.type}-chunks`, time0: 0, index, dt, [block.text ? 'texts' : 'args']: deltas },
    { type: 'chunk', time: 0, chunk: { type: 'block-end', index, block } },
  ]
}

/**
 * @param {import('../lib/corpus.js').Input | import('../lib/corpus.js').Step} step
 * @param {string} id
 * @returns {{ type: string, data: object, surfaceOp?: string }[]}
 */
function eventsOfStep(step, id) {
  const surfaceOp = 'append'
  if (step.type === 'user') {
    const source = { kind: step.injected ? (step.source ?? 'injected') : 'user' }
    const data = { id, role: 'user', content: [{ type: 'text', text: step.text }], source }
    return [{ type: 'user/message', data, surfaceOp }]
  }
  const { reasoning, text, calls = [] } = step
  const made = calls.map(({ name, args }, n) => ({ id: `${id}-${n}`, name, arguments: JSON.stringify(args) }))
  const content = [
    ...(reasoning ? [{ type: 'reasoning', text: reasoning }] : []),
    ...(text ? [{ type: 'text', text }] : []),
    ...made.map((call) => ({ type: 'tool-call', ...call })),
  ]
  const stream = shape === 'bare' ? undefined : content.flatMap(streamOfBlock)
  const message = { id, role: 'assistant', content, source: { kind: 'model' } }
  const results = calls.map(({ result, isError }, n) => ({
    id: `${made[n].id}-result`,
    role: 'tool',
    source: { kind: 'tool', callId: made[n].id },
    toolCallId: made[n].id,
    content: [{ type: 'text', text: result }],
    isError,
  }))
  return [
    { type: 'assistant/message', data: { message, stream }, surfaceOp },
    ...made.map(({ id: callId, ...call }) => ({ type: 'tool/call', data: { callId, ...call } })),
    ...results.map((result) => ({ type: 'tool/result', data: { message: result }, surfaceOp })),
  ]
}

/** @param {object[]} rows */
function frame(rows) {
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join('')
  return /** @type {any} */ (zlib).zstdCompressSync(lines)
}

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
