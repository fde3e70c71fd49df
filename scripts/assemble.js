/**
 * Packs one tarball that holds the native addon of every platform, and the WebAssembly build.
 *
 *     node scripts/assemble.js BINARIES OUTPUT [--glibc 2.28] [--repository URL]
 */
import { parseTriple } from '@napi-rs/cli'
import { execSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { addonName, checksumFile, isIntact, PACKAGE, sourcesOf, wasmPath } from '../js/addon-file.js'
import { glibcNeeded, needsVisualCRuntime, platformOf } from './binary-format.js'
import { sourcesHash } from './wasm/sources.js'

const SIZE_LIMIT = 5_000_000
const SOURCES = sourcesHash()

/** @type {{ files: string[], napi: { targets: string[] } }} */
const manifest = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'))
const platforms = manifest.napi.targets.map((triple) => parseTriple(triple).platformArchABI)

/** @param {string} path Of either build. */
function defectOfFile(path) {
  if (!existsSync(path)) return 'is missing'
  if (!existsSync(checksumFile(path))) return 'has no checksum beside it'
  if (!isIntact(path)) return 'does not match its checksum'
  return sourcesOf(path)[0] === SOURCES ? undefined : 'was built from other sources'
}

/**
 * @param {string} path
 * @param {string} platform
 * @param {number} glibc The minor version of the oldest glibc to support.
 */
function defectOfLibrary(path, platform, glibc) {
  const bytes = readFileSync(path)
  const builtFor = platformOf(bytes)
  if (builtFor !== platform) return builtFor ? `was built for ${builtFor}` : 'is not a library'
  if (bytes.length >= SIZE_LIMIT) return `has ${bytes.length} bytes, and must stay under ${SIZE_LIMIT}`
  if (glibcNeeded(bytes) > glibc) return `needs glibc 2.${glibcNeeded(bytes)}, and must load on 2.${glibc}`
  if (needsVisualCRuntime(bytes)) return 'needs the Visual C++ runtime, which a fresh Windows lacks'
  return undefined
}

/**
 * Lays out the package. `npm pack` then picks from it by the manifest's `files`.
 * @param {string} binaries
 * @param {string} folder
 */
function stage(binaries, folder) {
  const entries = new Set(['LICENSE', 'README.md', ...manifest.files.map((entry) => entry.split('/')[0])])
  entries.delete('native')
  for (const entry of entries) {
    const source = join(PACKAGE, entry)
    if (existsSync(source)) cpSync(source, join(folder, entry), { recursive: true })
  }
  for (const file of platforms.map(addonName).flatMap((addon) => [addon, checksumFile(addon)])) {
    cpSync(join(binaries, file), join(folder, 'native', file))
  }
  // npm refuses provenance unless the manifest names the repository that the workflow ran in.
  const repository = values.repository && { repository: { type: 'git', url: `git+${values.repository}.git` } }
  const released = {
    ...manifest,
    ...repository,
    scripts: undefined,
    devDependencies: undefined,
    allowScripts: undefined,
  }
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(released, null, 2)}\n`)
}

/**
 * @param {string} binaries
 * @param {string} output
 * @returns {string} The tarball's path.
 */
function pack(binaries, output) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-unloop-release-'))
  try {
    stage(binaries, folder)
    const [{ filename }] = JSON.parse(execSync('npm pack --json', { cwd: folder, encoding: 'utf8' }))
    cpSync(join(folder, filename), resolve(output, filename))
    return resolve(output, filename)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { glibc: { type: 'string', default: '2.28' }, repository: { type: 'string' } },
})
const [binaries, output] = positionals
const glibc = values.glibc.match(/^2\.(\d+)$/)?.[1]
if (positionals.length !== 2 || !glibc) {
  console.error('Usage: node scripts/assemble.js BINARIES OUTPUT [--glibc 2.28] [--repository URL]')
  process.exit(2)
}

const findings = platforms.map((platform) => {
  const path = join(binaries, addonName(platform))
  return [addonName(platform), defectOfFile(path) ?? defectOfLibrary(path, platform, Number(glibc))]
})
findings.push([basename(wasmPath()), defectOfFile(wasmPath())])
const defects = findings.flatMap(([name, defect]) => (defect ? [`  ${name} ${defect}`] : []))
if (defects.length > 0) {
  console.error(`No release was made from ${binaries}:\n${defects.join('\n')}`)
  process.exit(1)
}
console.log(pack(binaries, output))
