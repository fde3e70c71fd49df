/** Child processes that are captured, bounded in time, and ended only through their own handle. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'

/**
 * @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, timeoutMs?: number, shell?: boolean, hasInput?: boolean }} Launch
 * @typedef {import('node:stream').Readable} Readable
 * @typedef {import('node:child_process').ChildProcessByStdio<import('node:stream').Writable | null, Readable, Readable>} Child
 * @typedef {{ status: number | null, stdout: string, stderr: string }} Exit `status` is null after a signal.
 */

/**
 * @param {string[]} command
 * @param {Launch} [launch]
 */
export function start([program, ...args], { timeoutMs = 180_000, hasInput, ...options } = {}) {
  const child = /** @type {Child} */ (
    spawn(program, args, { ...options, stdio: [hasInput ? 'pipe' : 'ignore', 'pipe', 'pipe'] })
  )
  const output = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
  const timer = setTimeout(() => {
    output.stderr += `\n(killed after ${timeoutMs} ms)`
    child.kill('SIGKILL')
  }, timeoutMs)
  /** @type {Promise<Exit>} */
  const exit = once(child, 'close')
    .then(([status]) => ({ status, ...output }))
    .finally(() => clearTimeout(timer))
  return { child, output, exit }
}

/**
 * Runs a set-up command, whose failure is never the thing under test.
 * @param {string[]} command
 * @param {Launch} [launch]
 */
export async function mustRun(command, launch) {
  const exit = await start(command, { timeoutMs: 900_000, ...launch }).exit
  if (exit.status !== 0) throw new Error(`${command.join(' ')} failed:\n${exit.stdout}${exit.stderr}`)
  return exit
}

/**
 * @param {string[]} args
 * @param {Launch} [launch]
 */
export function npm(args, launch) {
  // On Windows npm is a batch file, which only a shell can start.
  if (process.platform !== 'win32') return mustRun(['npm', ...args], launch)
  return mustRun([['npm', ...args.map((arg) => `"${arg}"`)].join(' ')], { ...launch, shell: true })
}
