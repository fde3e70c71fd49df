/** How the addon's files are named and checked. The loader, the build and the release agree through this file. */
import { closeSync, existsSync, openSync, readFileSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import zlib from 'node:zlib'

/** The folder of this package. */
export const PACKAGE = join(fileURLToPath(import.meta.url), '..', '..')

/**
 * Asks what this very process has mapped, which costs a thirtieth of `process.report` and is not
 * misled by a second C library on the machine. musl's is `ld-musl-*` or a bare `libc.so`.
 */
function readMappings() {
  try {
    return readFileSync('/proc/self/maps', 'latin1')
  } catch {
    return ''
  }
}

/**
 * The platform as napi-rs names it, such as `linux-x64-gnu`.
 * @param {{ platform: string, arch: string }} [machine]
 * @param {() => string} [mappings]
 */
export function platformName({ platform, arch } = process, mappings = readMappings) {
  if (platform === 'win32') return `win32-${arch}-msvc`
  if (platform !== 'linux') return `${platform}-${arch}`
  return `linux-${arch}-${/\/(ld-musl-[^/\n]*|libc\.so)( \(deleted\))?$/m.test(mappings()) ? 'musl' : 'gnu'}`
}

/** @param {string} platform */
export const addonName = (platform) => `dsh-unloop.${platform}.node`

/** Where the copy of this package in `folder` keeps its addon for `platform`. */
export const addonPath = (folder = PACKAGE, platform = platformName()) =>
  join(folder, 'native', addonName(platform))

/** Where it keeps the WebAssembly build. */
export const wasmPath = (folder = PACKAGE) => join(folder, 'wasm', 'dsh-unloop.wasm')

/** Where it keeps the JavaScript that runs that build. */
export const hostPath = (folder = PACKAGE) => join(folder, 'wasm', 'host.cjs')

/**
 * The file beside a build that holds its checksum and then, a line each, hashes of its sources.
 * @param {string} addon The name or path of an addon.
 */
export const checksumFile = (addon) => `${addon}.crc32`

/** @param {number} sum */
const inHex = (sum) => sum.toString(16).padStart(8, '0')

/**
 * Finds accidents, not forgeries, so the fastest sum will do. One small buffer, used again and again,
 * takes a fraction of the time of one that holds the whole file.
 * @param {string} path
 */
export function checksum(path) {
  const buffer = Buffer.allocUnsafe(128 * 1024)
  const file = openSync(path, 'r')
  try {
    let sum = 0
    for (let size; (size = readSync(file, buffer)) > 0;) sum = zlib.crc32(buffer.subarray(0, size), sum)
    return inHex(sum)
  } finally {
    closeSync(file)
  }
}

/** @param {string} path */
const readRecord = (path) => readFileSync(checksumFile(path), 'utf8').trim().split(/\s+/)

/**
 * Whether the addon at `path` is still what the build wrote. Throws if it or its checksum cannot be read.
 * @param {string} path
 * @param {Buffer} [bytes] Its content, if that has been read already.
 */
export const isIntact = (path, bytes) =>
  (bytes ? inHex(zlib.crc32(bytes)) : checksum(path)) === readRecord(path)[0]

/**
 * The hash of the sources that the addon at `path` was built from. A native one also names those of the
 * WebAssembly build that lay beside it, which is older while a contributor works on the core.
 * @param {string} path
 */
export const sourcesOf = (path) => (existsSync(checksumFile(path)) ? readRecord(path).slice(1) : [])
