/** Addons for the tests of the loader and the release: the real one, broken ones, and bare headers. */
import { randomBytes } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { addonName, addonPath, checksum, checksumFile, platformName } from '../../../js/addon-file.js'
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
export function putAddon(path, bytes) {
  mkdirSync(dirname(path), { recursive: true })
  replace(path, bytes)
  replace(checksumFile(path), `${checksum(path)}\n`)
}

/** Fills `folder` with all seven: the real addon for this machine and a header for each other one. */
export function putEveryAddon(folder) {
  for (const platform of PLATFORMS) {
    putAddon(join(folder, addonName(platform)), platform === HERE ? realAddon() : headerOnly(platform))
  }
}

/** Runs the release script. An addon built here needs this machine's glibc, so that is the default. */
export function assemble(binaries, output, glibc = process.report.getReport().header.glibcVersionRuntime) {
  const script = join(CHECKOUT, 'scripts', 'assemble.js')
  return start([process.execPath, script, binaries, output, ...(glibc ? ['--glibc', glibc] : [])]).exit
}

const ELSEWHERE = HERE === 'linux-arm64-gnu' ? 'linux-x64-gnu' : 'linux-arm64-gnu'
const half = (bytes) => bytes.subarray(0, bytes.length >> 1)
const DAMAGED = /its addon is damaged/
const ABSENT = new RegExp(`it has no addon for ${HERE} `)
const UNLOADABLE = new RegExp(`its addon for ${HERE} does not load \\(.+\\)`)

/** What can befall the installed addon at `path`, and the cause that the loader must then give. */
export const BREAKAGES = {
  missing: { cause: ABSENT, inflict: (path) => rmSync(path) },
  empty: { cause: DAMAGED, inflict: (path) => replace(path, '') },
  garbage: { cause: DAMAGED, inflict: (path) => replace(path, randomBytes(100_000)) },
  truncated: { cause: DAMAGED, inflict: (path) => replace(path, half(realAddon())) },
  'zeroed in part': {
    cause: DAMAGED,
    inflict: (path) => replace(path, realAddon().fill(0, 4096, 1_000_000)),
  },
  'packed on another platform': {
    cause: ABSENT,
    inflict(path) {
      rmSync(dirname(path), { recursive: true })
      putAddon(join(dirname(path), addonName(ELSEWHERE)), headerOnly(ELSEWHERE))
    },
  },
  'renamed from another platform': {
    cause: UNLOADABLE,
    inflict: (path) => putAddon(path, headerOnly(ELSEWHERE)),
  },
}
