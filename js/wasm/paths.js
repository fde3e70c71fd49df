/**
 * The module knows only paths that start at `/`. It takes `C:\logs` or `\\server\share` for a relative one,
 * and puts its working directory in front. So on Windows a path starts anew at its last drive or backslash.
 */
import { win32 } from 'node:path'

const ON_WINDOWS = process.platform === 'win32'
const FROM_LAST_ROOT = /^(?:.*\/)?((?:[a-z]:|\\).*)$/is

/**
 * The system's name for a file that the module has asked for.
 * @param {string} path Without the `/` that it starts at.
 */
export function systemPath(path, onWindows = ON_WINDOWS) {
  if (!onWindows) return `/${path}`
  const rooted = path.match(FROM_LAST_ROOT)?.[1] ?? `/${path}`
  return win32.normalize(rooted.replace(/^[a-z]:/i, '$&/'))
}

/**
 * The module's name for one of the system's absolute paths.
 * @param {string} path
 */
export function modulePath(path, onWindows = ON_WINDOWS) {
  return onWindows ? `/${path.replace(/(?<=[^\\])\\/g, '/')}` : path
}

/**
 * Where `path` leads if it ends at a drive or a share that has other folders before it. Answering that it
 * is a link gives every file one real path.
 * @param {string} path Without the `/` that it starts at.
 */
export function restart(path, onWindows = ON_WINDOWS) {
  return onWindows ? path.match(/(?<=.)\/(?:[a-z]:|\\\\[^/]+\/[^/]+)$/is)?.[0] : undefined
}
