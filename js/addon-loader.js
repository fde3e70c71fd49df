/** Loads the native addon, for the plugin and the command line alike. */
import { createRequire } from 'node:module'

/** @typedef {typeof import('./addon.js')} Addon */

/** @returns {{addon: Addon, problem?: undefined} | {addon?: undefined, problem: string}} */
export function loadAddon() {
  const abi = { linux: '-gnu', win32: '-msvc' }[/** @type {string} */ (process.platform)] ?? ''
  const file = `../native/dsh-unloop.${process.platform}-${process.arch}${abi}.node`
  try {
    return { addon: createRequire(import.meta.url)(file) }
  } catch (error) {
    return { problem: `dsh-unloop is not guarding: its addon did not load (${error}). Reinstall it.` }
  }
}
