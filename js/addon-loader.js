/**
 * Loads the addon, for the plugin and the command line alike: the native build if it can, and else the
 * WebAssembly one. It never throws. Its sentences are the only ones that cannot come from the addon.
 */
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { addonPath, hostPath, isIntact, PACKAGE, platformName, sourcesOf, wasmPath } from './addon-file.js'

/**
 * @typedef {typeof import('./addon.js')} Addon
 * @typedef {{ addon: Addon, cause?: undefined, isFault?: undefined }} Loaded
 * @typedef {{ addon?: undefined, cause: string, isFault: boolean }} NotLoaded
 *
 * @typedef {object} Fallback Why the WebAssembly build is in use.
 * @property {string} line For the log.
 * @property {boolean} isFault False if the package simply came without a native addon for this machine.
 */

const require = createRequire(import.meta.url)

/** @type {Addon | undefined} */
let lastLoaded

/**
 * @param {object} [options]
 * @param {string} [options.build] `wasm` passes over the native addon.
 * @param {boolean} [options.isCommand] Whether the addon is to run the command line.
 * @returns {{ addon: Addon, fallback?: Fallback, problem?: undefined }
 *   | { addon?: undefined, fallback?: undefined, problem: string }}
 */
export function loadAddon({ build, isCommand = false } = {}) {
  const native = loadNative(PACKAGE, build)
  if (native.addon) return { addon: (lastLoaded = native.addon) }
  const wasm = loadWasm(PACKAGE, isCommand)
  if (!wasm.addon) {
    return { problem: `dsh-unloop is not guarding: ${native.cause}, and ${wasm.cause}. ${remedy(false)}` }
  }
  const line = `using the WebAssembly build, which gives the same results, because ${native.cause}.`
  const { isFault } = native
  return {
    addon: (lastLoaded = wasm.addon),
    fallback: { line: isFault ? `${line} ${remedy(true)}` : line, isFault },
  }
}

/**
 * What `loadAddon` would find in the copy of this package in `folder`.
 * @param {string} folder
 * @returns {import('./addon.js').BuildProblems}
 */
export function findProblems(folder) {
  const native = loadNative(folder)
  return native.addon ? {} : { native: native.cause, wasm: loadWasm(folder, false).cause }
}

/**
 * `error` in words, and for a panic the place in the source where it happened.
 * @param {unknown} error
 */
export function describeFault(error) {
  try {
    const place = error instanceof Error && lastLoaded?.panicLocation(error.message)
    return place ? `${error} (at ${place})` : String(error)
  } catch {
    return String(error)
  }
}

/** @param {string} folder */
function loadNative(folder, build = process.env.DSH_UNLOOP_BUILD) {
  if (build === 'wasm') return { cause: 'DSH_UNLOOP_BUILD is set to wasm', isFault: false }
  const platform = platformName()
  const [name, path] = [`native addon for ${platform}`, addonPath(folder, platform)]
  return loadFile(name, path, () => {
    // The system's loader trusts a library's headers: a truncated one kills the process instead of throwing.
    if (!isIntact(path)) return damaged(name, path)
    // `git pull` updates the JavaScript and the WebAssembly build, and leaves a native addon as it was.
    const [current] = sourcesOf(wasmPath(folder))
    const isOutdated = current && !sourcesOf(path).includes(current)
    return isOutdated ? fault(`its ${name} was built from another version`) : { addon: require(path) }
  })
}

/**
 * @param {string} folder
 * @param {boolean} isCommand
 */
function loadWasm(folder, isCommand) {
  const [name, path] = ['WebAssembly build', wasmPath(folder)]
  return loadFile(name, path, () => {
    const bytes = readFileSync(path)
    if (!isIntact(path, bytes)) return damaged(name, path)
    return { addon: require(hostPath(folder)).instantiate(bytes, isCommand) }
  })
}

/**
 * @param {string} name
 * @param {string} path
 * @param {() => Loaded | NotLoaded} load
 * @returns {Loaded | NotLoaded}
 */
function loadFile(name, path, load) {
  try {
    return existsSync(path) ? load() : { cause: `it has no ${name}`, isFault: false }
  } catch (error) {
    const reason = String(error instanceof Error ? error.message : error).replace(/\s+/g, ' ')
    return fault(`its ${name} does not load (${reason})`)
  }
}

/** @param {string} cause */
const fault = (cause) => ({ cause, isFault: true })

/**
 * @param {string} name
 * @param {string} path
 */
const damaged = (name, path) => fault(`its ${name} is damaged (${path} does not match its checksum)`)

/** @param {boolean} hasWasm */
function remedy(hasWasm) {
  const inCheckout = hasWasm ? 'run "npm run setup", or delete the folder native,' : 'run "git restore wasm"'
  const fix = existsSync(join(PACKAGE, 'Cargo.toml'))
    ? `${inCheckout} in ${PACKAGE}`
    : 'run "dsh plugin --profile <profile> remove dsh-unloop" or uninstall it on the Plugins page, add it again'
  return `To fix it, ${fix}, and restart DSH. See ${join(PACKAGE, 'docs', 'install.md')}`
}
