/** A model on loopback that follows a script and records what it was asked. */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { protocolAt } from './protocols.js'

/**
 * @typedef {import('./protocols.js').Block} Block
 * @typedef {import('./protocols.js').Protocol} Protocol
 * @typedef {import('./replies.js').Parts} Parts
 * @typedef {import('./replies.js').Reply} Reply
 * @typedef {import('./replies.js').Text} Text
 *
 * @typedef {object} Request
 * @property {'agent' | 'title' | 'compaction'} purpose
 * @property {string} session
 * @property {import('./protocols.js').Message[]} messages
 * @property {number} time When it arrived.
 * @property {any} body As it came over the wire.
 * @property {number} streamed UTF-16 units of the reply that were sent.
 * @property {boolean} closedByClient The host hung up before the reply was over.
 *
 * @typedef {Reply[] | ((request: Request, index: number) => Reply | Promise<Reply>)} Script
 *   The replies to the agents' requests. A request past the end of a list gets an error that no host retries.
 *
 * @typedef {object} ModelOptions
 * @property {Reply} [title]
 * @property {Reply} [compaction]
 * @property {boolean} [reportsUsage] True by default. Many self-hosted servers do not.
 * @property {number} [deltaUnits] Real deltas hold 2 or 3 units.
 * @property {number} [unitsPerSecond] Keeps `streamed` near what the host has read. Infinity leaves only back-pressure.
 */

const TICK_MS = 5
const MOST_HELD = 8192
const UNITS_PER_TOKEN = 4

/**
 * @param {import('node:http').IncomingHttpHeaders} headers
 * @param {Request['messages']} messages
 * @returns {Request['purpose']}
 */
function purposeOf(headers, messages) {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  return messages[0].text.startsWith('Create a concise title') ? 'title' : 'agent'
}

/**
 * @param {Parts} reply
 * @returns {[Block, Text][]}
 */
function blocksOf({ reasoning, text, calls = [] }) {
  /** @type {[Block, Text][]} */
  const blocks = []
  if (reasoning) blocks.push([{ type: 'reasoning', index: blocks.length }, reasoning])
  if (text) blocks.push([{ type: 'text', index: blocks.length }, text])
  for (const { name, arguments: args = {}, raw = JSON.stringify(args) } of calls) {
    blocks.push([{ type: 'call', index: blocks.length, id: `call_${randomUUID()}`, name }, raw])
  }
  return blocks
}

/**
 * The reply as server-sent events, counted in `request.streamed` as they are taken.
 * @param {Protocol} protocol
 * @param {Parts} reply
 * @param {Request} request
 * @param {ModelOptions} options
 * @param {AbortSignal} signal
 */
async function* events(protocol, reply, request, options, signal) {
  const { deltaUnits = 3, unitsPerSecond = 30_000, reportsUsage = true } = options
  const deltas = new RegExp(`.{1,${deltaUnits}}`, 'gsu')
  const unitsPerTick = (unitsPerSecond * TICK_MS) / 1000
  let nextTick = unitsPerTick
  const blocks = blocksOf(reply)
  yield protocol.begin(request.body.model)
  for (const [block, text] of blocks) {
    // As from a real server, the deltas of one moment arrive together.
    let held = protocol.open(block)
    for (const piece of typeof text === 'string' ? [text] : text) {
      if (typeof piece !== 'string') {
        yield held
        held = ''
        await sleep(piece.pauseMs, undefined, { signal })
        continue
      }
      for (const [delta] of piece.matchAll(deltas)) {
        request.streamed += delta.length
        held += protocol.delta(block, delta)
        if (request.streamed < nextTick && held.length < MOST_HELD) continue
        yield held
        held = ''
        if (request.streamed < nextTick) continue
        nextTick += unitsPerTick
        await sleep(TICK_MS)
      }
    }
    yield held
    if (reply.breakOff && block.index === blocks.length - 1) return
    yield protocol.close(block)
  }
  const input = Math.ceil(JSON.stringify(request.messages).length / UNITS_PER_TOKEN)
  const usage = reportsUsage ? { input, output: Math.ceil(request.streamed / UNITS_PER_TOKEN) } : undefined
  yield protocol.end(reply.outOfTokens ? 'limit' : reply.calls?.length ? 'calls' : 'done', usage)
}

/**
 * @param {import('node:http').ServerResponse} response
 * @param {Protocol} protocol
 * @param {Parts} reply
 * @param {Request} request
 * @param {ModelOptions} options
 */
async function send(response, protocol, reply, request, options) {
  if (reply.status) {
    const error = { type: 'api_error', message: reply.text ?? 'scripted failure' }
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
    return
  }
  const closed = new AbortController()
  let over = false
  response.on('close', () => {
    request.closedByClient = !over
    closed.abort()
  })
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  try {
    await pipeline(events(protocol, reply, request, options, closed.signal), response, { end: false })
  } catch (error) {
    if (closed.signal.aborted) return
    throw error
  }
  if (reply.breakOff === 'hang') return
  over = true
  if (reply.breakOff === 'disconnect') response.socket?.end()
  else response.end()
}

/**
 * @param {Script} script
 * @param {ModelOptions} [options]
 */
export async function startModel(script, options = {}) {
  /** @type {Record<Request['purpose'], Request[]>} */
  let seen

  /**
   * Starts on another script, and returns the lists that its requests will go to, each in order of arrival.
   * @param {Script} next
   * @param {ModelOptions} [nextOptions]
   */
  function follow(next, nextOptions = {}) {
    script = next
    options = nextOptions
    seen = { agent: [], title: [], compaction: [] }
    return { requests: seen.agent, titles: seen.title, compactions: seen.compaction }
  }
  const first = follow(script, options)

  /**
   * @param {Request} request
   * @returns {Reply | Promise<Reply>}
   */
  function replyTo(request) {
    const index = seen[request.purpose].push(request) - 1
    if (request.purpose !== 'agent') return options[request.purpose] ?? `A scripted ${request.purpose}.`
    if (typeof script === 'function') return script(request, index)
    return script[index] ?? { status: 400, text: `the script has no reply ${index + 1}` }
  }

  const server = createServer(async (incoming, response) => {
    const protocol = protocolAt(incoming.url?.split('?')[0] ?? '')
    if (!protocol) return void response.writeHead(404).end()
    const body = await json(incoming).catch(() => undefined)
    if (!body) return void response.writeHead(400).end()
    const messages = protocol.messages(body)
    const purpose = purposeOf(incoming.headers, messages)
    const session = String(incoming.headers['x-deepseek-harness-session-id'])
    const request = { purpose, session, messages, body, time: Date.now(), streamed: 0, closedByClient: false }
    const reply = await replyTo(request)
    await send(response, protocol, typeof reply === 'string' ? { text: reply } : reply, request, options)
  })
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 1024 }), 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())

  return {
    url: `http://127.0.0.1:${port}`,
    ...first,
    follow,
    async close() {
      server.close()
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}
