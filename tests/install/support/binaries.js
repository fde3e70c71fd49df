/** Addons for the tests of the loader and the release: the real one, broken ones, and bare headers. */
import { randomBytes } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import {
  addonName,
  addonPath,
  checksum,
  checksumFile,
  platformName,
  sourcesOf,
} from '../../../js/addon-file.js'
import { CHECKOUT, start } from '../../support/index.js'

export const HERE = platformName()
export const realAddon = () => readFileSync(addonPath())

const elf = (machine) => `7f454c46020101${'00'.repeat(9)}0300${machine}01000000`
const HEADERS = {
  'win32-x64-msvc': `4d5a${'00'.repeat(58)}40000000504500006486`,
  'darwin-arm64': 'cffaedfe0c0000010000000006000000',
  'darwin-x64': 'cffaedfe070000010300000006000000',
  'linux-x64-gnu': elf('3e00'),
  'linux-arm64-gnu': elf('b700'),
  'linux-x64-musl': elf('3e00'),
  'linux-arm64-musl': elf('b700'),
}
export const PLATFORMS = Object.keys(HEADERS)

/** How a library for `platform` begins, and the names of what it imports. It holds no code. */
export function headerOnly(platform, ...imports) {
  const libc = platform.endsWith('gnu') ? ['libc.so.6', 'GLIBC_2.2.5', 'GLIBC_2.28'] : []
  const names = Buffer.from([...libc, ...imports, ''].join('\0'))
  return Buffer.concat([Buffer.from(HEADERS[platform], 'hex'), Buffer.alloc(1024), names])
}

/** Unlinks first: pnpm's files are hard links into its store. */
function replace(path, bytes) {
  rmSync(path, { force: true })
  writeFileSync(path, bytes)
}

/** Writes an addon with a checksum that fits, as a build does. */
export function putAddon(path, bytes, sources = sourcesOf(addonPath())) {
  mkdirSync(dirname(path), { recursive: true })
  replace(path, bytes)
  replace(checksumFile(path), [checksum(path), ...sources, ''].join('\n'))
}

/** Fills `folder` with all seven: the real addon for this machine and a header for each other one. */
export function putEveryAddon(folder) {
  for (const platform of PLATFORMS) {
    putAddon(join(folder, addonName(platform)), platform === HERE ? realAddon() : headerOnly(platform))
  }
}

function thisGlibc() {
  const version = process.report.getReport().header.glibcVersionRuntime
  return version ? ['--glibc', version] : []
}

/** Runs the release script. An addon built here needs this machine's glibc, so that is the default. */
export function assemble(binaries, output, flags = thisGlibc()) {
  const script = join(CHECKOUT, 'scripts', 'assemble.js')
  return start([process.execPath, script, binaries, output, ...flags]).exit
}

const ELSEWHERE = HERE === 'linux-arm64-gnu' ? 'linux-x64-gnu' : 'linux-arm64-gnu'
const half = (bytes) => bytes.subarray(0, bytes.length >> 1)
const DAMAGED = new RegExp(`its native addon for ${HERE} is damaged`)
const ABSENT = new RegExp(`it has no native addon for ${HERE}`)
const OUTDATED = /was built from another version/
const UNLOADABLE = new RegExp(`its native addon for ${HERE} does not load \\(.+\\)`)

/** What can befall the installed addon at `path`, and the cause that the loader must then give. */
export const BREAKAGES = {
  missing: { cause: ABSENT, isNormal: true, inflict: (path) => rmSync(path) },
  empty: { cause: DAMAGED, inflict: (path) => replace(path, '') },
  garbage: { cause: DAMAGED, inflict: (path) => replace(path, randomBytes(100_000)) },
  truncated: { cause: DAMAGED, inflict: (path) => replace(path, half(realAddon())) },
  'zeroed in part': {
    cause: DAMAGED,
    inflict: (path) => replace(path, realAddon().fill(0, 4096, 1_000_000)),
  },
  'packed on another platform': {
    cause: ABSENT,
    isNormal: true,
    inflict(path) {
      rmSync(dirname(path), { recursive: true })
      putAddon(join(dirname(path), addonName(ELSEWHERE)), headerOnly(ELSEWHERE))
    },
  },
  'renamed from another platform': {
    cause: UNLOADABLE,
    inflict: (path) => putAddon(path, headerOnly(ELSEWHERE)),
  },
  'left by the first release': { cause: OUTDATED, inflict: (path) => putAddon(path, realAddon(), []) },
  'built before an upgrade': { cause: OUTDATED, inflict: (path) => putAddon(path, realAddon(), ['0123']) },
}

/** The same for the WebAssembly build. */
export const WASM_BREAKAGES = {
  missing: {
    cause: /it has no WebAssembly build/,
    inflict: (path) => rmSync(dirname(path), { recursive: true }),
  },
  'changed in one byte': {
    cause: /its WebAssembly build is damaged/,
    inflict(path) {
      const bytes = readFileSync(path)
      bytes[bytes.length - 1000] ^= 1
      replace(path, bytes)
    },
  },
  'without its JavaScript': {
    cause: /its WebAssembly build does not load \(.+host\.cjs/,
    inflict: (path) => rmSync(join(dirname(path), 'host.cjs')),
  },
}
