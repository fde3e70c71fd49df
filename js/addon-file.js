/** How the addon's files are named and checked. The loader, the build and the release agree through this file. */
import { readFileSync } from 'node:fs'
import zlib from 'node:zlib'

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

/** @param {string} addon The name or path of an addon. */
export const checksumFile = (addon) => `${addon}.crc32`

/**
 * Finds accidents, not forgeries, so the fastest sum will do.
 * @param {Buffer} bytes
 */
export const checksum = (bytes) => zlib.crc32(bytes).toString(16).padStart(8, '0')

/**
 * Whether the addon at `path` is still what the build wrote. Throws if it or its checksum cannot be read.
 * @param {string} path
 */
export const isIntact = (path) =>
  checksum(readFileSync(path)) === readFileSync(checksumFile(path), 'utf8').trim()
