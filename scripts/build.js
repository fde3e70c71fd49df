/**
 * Builds the addon into `native/` with its checksum, and its typings into `js/`.
 *
 *     node scripts/build.js [--target TRIPLE] [--cross-compile] [--quick]
 *
 * `--quick` takes seconds after an edit, and gives a slower addon.
 */
import { NapiCli } from '@napi-rs/cli'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import { checksum, checksumFile, platformName, sourcesOf, wasmPath } from '../js/addon-file.js'
import { sourcesHash } from './wasm/sources.js'

/** @param {string} target A Rust triple or a platform name: both end in the C library. */
function rustFlags(target) {
  const { RUSTFLAGS = '', CARGO_HOME, RUSTUP_HOME } = process.env
  const flags = RUSTFLAGS.split(' ').filter(Boolean)
  // Panic locations would otherwise carry the builder's folders, and so their user name.
  for (const folder of [homedir(), CARGO_HOME, RUSTUP_HOME]) {
    if (folder) flags.push(`--remap-path-prefix=${folder}=~`)
  }
  // A fresh Windows has no Visual C++ runtime, and a musl library cannot hold a C library of its own.
  if (target.endsWith('msvc')) flags.push('-Ctarget-feature=+crt-static')
  if (target.endsWith('musl')) flags.push('-Ctarget-feature=-crt-static')
  return flags
}

/**
 * A running DSH may have the file mapped. Writing into it would crash that process, and Windows
 * refuses to replace it, so an unchanged file is left alone and a changed one is swapped whole.
 * @param {string} path
 * @param {Buffer} bytes
 */
function update(path, bytes) {
  if (existsSync(path) && readFileSync(path).equals(bytes)) return
  const draft = join(staging, 'draft')
  writeFileSync(draft, bytes)
  renameSync(draft, path)
}

const { values } = parseArgs({
  options: { target: { type: 'string' }, 'cross-compile': { type: 'boolean' }, quick: { type: 'boolean' } },
})
const { target, 'cross-compile': crossCompile, quick } = values

// Unlike RUSTFLAGS, this form allows a space in a path.
process.env.CARGO_ENCODED_RUSTFLAGS = rustFlags(target ?? platformName()).join('\x1f')
const sources = new Set([sourcesHash(), ...sourcesOf(wasmPath())])
mkdirSync('native', { recursive: true })
const staging = mkdtempSync(join('native', 'staging-'))
try {
  const { task } = await new NapiCli().build({
    manifestPath: 'binding/Cargo.toml',
    target,
    crossCompile,
    release: !quick,
    platform: true,
    noJsBinding: true,
    constEnum: false,
    dts: 'addon.d.ts',
    outputDir: staging,
  })
  for (const { kind, path } of await task) {
    const bytes = readFileSync(path)
    if (kind === 'dts') update(join('js', basename(path)), bytes)
    if (kind !== 'node') continue
    const addon = join('native', basename(path))
    update(addon, bytes)
    update(checksumFile(addon), Buffer.from([checksum(path), ...sources, ''].join('\n')))
  }
} catch (error) {
  console.error(`The addon was not built: ${error instanceof Error ? error.message : error}`)
  console.error('A build needs Rust (cargo on PATH) and a C compiler. See docs/install.md#the-native-addon.')
  process.exitCode = 1
} finally {
  rmSync(staging, { recursive: true, force: true })
}
