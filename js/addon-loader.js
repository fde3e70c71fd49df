/** Loads the native addon, for the plugin and the command line alike, or says why not. It never throws. */
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { addonPath, isIntact, PACKAGE, platformName } from './addon-file.js'

/** @typedef {typeof import('./addon.js')} Addon */

/** @returns {{addon: Addon, problem?: undefined} | {addon?: undefined, problem: string}} */
export function loadAddon() {
  const platform = platformName()
  const path = addonPath(PACKAGE, platform)
  try {
    if (!existsSync(path)) return notGuarding(`it has no addon for ${platform} (${path} is missing)`)
    // The system's loader trusts a library's headers: a truncated one kills the process instead of throwing.
    if (!isIntact(path)) return notGuarding(`its addon is damaged (${path} does not match its checksum)`)
    return { addon: createRequire(import.meta.url)(path) }
  } catch (error) {
    const reason = String(error instanceof Error ? error.message : error).replace(/\s+/g, ' ')
    return notGuarding(`its addon for ${platform} does not load (${reason})`)
  }
}

/**
 * These are the only sentences that cannot come from the addon.
 * @param {string} cause
 */
function notGuarding(cause) {
  const remedy = existsSync(join(PACKAGE, 'Cargo.toml'))
    ? `run "npm ci" in ${PACKAGE}, which builds the addon`
    : 'run "dsh plugin --profile <profile> remove dsh-unloop", then add a release tarball or one packed on this machine'
  const guide = join(PACKAGE, 'docs', 'install.md')
  return {
    problem: `dsh-unloop is not guarding: ${cause}. To mend it, ${remedy}, and restart DSH. See ${guide}`,
  }
}
