/**
 * The peak memory of `dsh-unloop scan` on logs that it writes to a temporary folder.
 *
 *     node bench/scan-memory.js [GIGABYTES]
 */
import { spawnSync } from 'node:child_process'
import { createWriteStream, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { fileURLToPath } from 'node:url'
import { jsonLines } from '../tests/support/records.js'
import { printTable } from './lib/table.js'

const LIMIT_MB = 200
const THREADS = 8
/** One log holds a quarter of all the bytes. */
const SHARES = [1 / 4, ...Array.from({ length: 24 }, () => 1 / 32)]
const CLI = fileURLToPath(new URL('../js/cli.js', import.meta.url))
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))"

/**
 * @param {number} seed
 * @param {number} count
 */
const lines = (seed, count) =>
  Array.from({ length: count }, (_, n) => `Now ${((seed * 7919 + n) * 104729).toString(36)} is done.`).join(
    '\n',
  )

/**
 * A step that reasons and reads a file. Now and then its reply runs away, or its result is a megabyte,
 * and half of the steps read the same file, so that incidents pile up too.
 * @param {number} step
 */
function eventsOf(step) {
  const file = step % 200 < 100 ? 0 : step
  const call = { name: 'read', arguments: JSON.stringify({ file_path: `${file}.txt` }) }
  const reasoning = step % 20 === 19 ? 'Wait, let me check.\n'.repeat(1000) : lines(step, 100)
  const content = [
    { type: 'reasoning', text: reasoning },
    { type: 'tool-call', ...call },
  ]
  const result = [{ type: 'text', text: lines(file, step % 1000 === 999 ? 50_000 : 300) }]
  const [at, callId] = [{ turn: 1, step }, `call-${step}`]
  return [
    { type: 'assistant/message', data: { ...at, message: { content } } },
    { type: 'tool/call', data: { ...at, callId, ...call } },
    { type: 'tool/result', data: { ...at, message: { source: { callId }, content: result } } },
  ]
}

/** A thousand steps, which each log goes through again and again. */
const ROUND = Buffer.from(
  Array.from({ length: 1000 }, (_, step) => eventsOf(step))
    .flat()
    .map((event) => `${JSON.stringify(event)}\n`)
    .join(''),
)

/**
 * @param {string} id
 * @param {number} bytes
 */
function* log(id, bytes) {
  yield `${JSON.stringify({ type: 'session', version: 4, id })}\n`
  for (let written = 0; written < bytes; written += ROUND.length) yield ROUND
}

/** @param {string} folder */
function measure(folder) {
  const command = ['--import', PRINT_PEAK, CLI, 'scan', folder, '--json', '--threads', String(THREADS)]
  const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 1 << 28 })
  const { summary } = jsonLines(stdout).at(-1)
  if (summary.sessions !== SHARES.length || summary.unreadable > 0)
    throw new Error(`Not all was read:\n${stderr}`)
  return { ...summary, peakMb: Math.round((Number(stderr) * 1024) / 1e6) }
}

const gigabytes = Number(process.argv[2] ?? 2)
const root = mkdtempSync(join(tmpdir(), 'dsh-unloop-bench-'))
try {
  for (const [n, share] of SHARES.entries()) {
    await pipeline(
      log(`session-${n}`, gigabytes * 2 ** 30 * share),
      createWriteStream(join(root, `${n}.jsonl`)),
    )
  }
  const { messages, incidents, peakMb } = measure(root)
  printTable(
    `Peak resident memory on ${gigabytes} GiB of logs, ${THREADS} threads, Node included`,
    ['messages', 'incidents', 'MB', 'limit'],
    [[messages, incidents, peakMb, LIMIT_MB]],
  )
  process.exitCode = peakMb < LIMIT_MB ? 0 : 1
} finally {
  rmSync(root, { recursive: true, force: true })
}
