/** What WASI does not tell a module by itself: the home, the working directory, the time zone, the terminal. */
import { WASI, wasi } from '@bjorn3/browser_wasi_shim'
import { homedir } from 'node:os'
import { OpenFile, Root } from './files.js'
import { modulePath } from './paths.js'

/** The variables through which src/cli/home.rs and the crates for time and terminals learn all that. */
export function commandEnvironment() {
  const { env, stdout } = process
  return {
    CLICOLOR_FORCE: stdout.isTTY && stdout.hasColors() ? '1' : undefined,
    COLUMNS: stdout.columns?.toString(),
    ...env,
    TZ: Intl.DateTimeFormat().resolvedOptions().timeZone ?? env.TZ,
    HOME: homedir(),
    PWD: process.cwd(),
  }
}

/**
 * @param {any} exports The module's, among them three functions of its C library.
 * @param {WebAssembly.Memory} memory
 * @param {string} directory
 */
export function enterDirectory({ malloc, chdir, free }, memory, directory) {
  const path = Buffer.from(`${modulePath(directory)}\0`)
  const pointer = malloc(path.length)
  new Uint8Array(memory.buffer).set(path, pointer)
  chdir(pointer)
  free(pointer)
}

/**
 * A WASI that sees the whole file system, as the native addon does.
 * @param {NodeJS.ProcessEnv} env
 */
export function createSystem(env) {
  const pairs = Object.entries(env).flatMap(([name, value]) => (value ? `${name}=${value}` : []))
  const files = [new OpenFile(0), new OpenFile(1), new OpenFile(2), new Root()]
  const system = new WASI([], pairs, files, { debug: false })
  const calls = system.wasiImport

  const close = calls.fd_close
  calls.fd_close = (number) => {
    const status = close(number)
    // The library never uses a number twice, and a host may run for months.
    while (!files.at(-1)) files.pop()
    return status
  }
  for (const [name, call] of Object.entries(calls)) {
    calls[name] = (...args) => {
      try {
        // A pointer beyond 2 GiB arrives negative.
        return call(...args.map((arg) => (typeof arg === 'number' ? arg >>> 0 : arg)))
      } catch (error) {
        return errnoOf(/** @type {NodeJS.ErrnoException} */ (error))
      }
    }
  }
  return system
}

/** @param {NodeJS.ErrnoException} error Thrown by node:fs, with a code such as ENOENT. */
function errnoOf({ code }) {
  return Reflect.get(wasi, `ERRNO_${code?.slice(1)}`) ?? wasi.ERRNO_IO
}
