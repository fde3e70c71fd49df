/** Real files of this machine, as a reply and as the content of a `write`. None of them is a loop. */
import { isUtf8 } from 'node:buffer'
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { replay, startRuntime } from '../lib/plugin.js'
import { atMost } from './goals.js'

/** With a third as many, luck in the draw would decide whether the goal is met. */
const FILES_PER_FOLDER = 3000
const [SMALLEST, LARGEST] = [3000, 200_000]

const observing = startRuntime({ mode: 'observe' })

/** The cargo registry, the system's shared data and Python's library. */
function folders() {
  const python = spawnSync('python3', ['-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))'])
  const cargo = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry', 'src')
  return [cargo, '/usr/share', String(python.stdout ?? '').trim()].filter(existsSync)
}

/**
 * Unlike a recursive `readdir`, this follows no link.
 * @param {string} folder
 * @returns {string[]}
 */
const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : []
  })

/**
 * @param {string} folder
 * @param {string} seed
 */
function draw(folder, seed) {
  /** @param {string} path */
  const lot = (path) => createHash('sha1').update(seed).update(path.slice(folder.length)).digest('hex')
  const lots = filesIn(folder).map((path) => ({ path, lot: lot(path) }))
  const drawn = []
  for (const { path } of lots.toSorted((one, other) => (one.lot < other.lot ? -1 : 1))) {
    const { size } = statSync(path)
    const bytes = size >= SMALLEST && size <= LARGEST ? readFileSync(path) : undefined
    if (bytes && isUtf8(bytes) && !bytes.includes(0)) drawn.push({ id: path, text: bytes.toString() })
    if (drawn.length === FILES_PER_FOLDER) break
  }
  return drawn
}

/** @param {import('../lib/corpus.js').Event} event */
const isCut = (event) =>
  replay(observing, [{ type: 'user', text: 'Go on.' }, event]).some(({ kind }) => kind === 'runaway-stream')

/** @param {string} content */
const isCutAsWrite = (content) =>
  isCut({ type: 'tool', name: 'write', args: { file_path: 'out', content }, result: 'Done.', isError: false })

/**
 * @param {string} seed
 * @returns {import('./goals.js').Measured}
 */
export function measureFiles(seed) {
  const files = folders().flatMap((folder) => draw(folder, seed))
  const [replies, writes] = [
    files.filter(({ text }) => isCut({ type: 'assistant', text })),
    files.filter(({ text }) => isCutAsWrite(text)),
  ]
  return {
    goals: [
      atMost('real files cut as a reply', replies, files.length, [10, 3000]),
      atMost('real files cut as a write', writes, files.length, [3, 3000]),
    ],
  }
}
