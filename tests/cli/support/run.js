/** Runs the command line as a user would, in a scratch folder. */
import { join } from 'node:path'
import { CHECKOUT, start } from '../../support/index.js'
import { jsonLines } from '../../support/records.js'
import { folderFor } from '../../support/scratch.js'

export const CLI = join(CHECKOUT, 'js', 'cli.js')

/** What must never reach a terminal. */
export const STEERING = /(?!\n)[\p{Cc}\u202e]/u

/** `folder` is both the working directory and DSH_HOME. Nothing is on PATH. */
export function launch(folder, args, env) {
  const { SystemRoot, DSH_UNLOOP_BUILD } = process.env
  return start([process.execPath, CLI, ...args], {
    cwd: folder,
    env: { SystemRoot, DSH_UNLOOP_BUILD, PATH: '', TZ: 'UTC', DSH_HOME: folder, ...env },
  })
}

export const cli = (folder, args, env) => launch(folder, args, env).exit

/** `scan --json`, with `found` as lines of `kind action`. */
export async function scan(folder, ...args) {
  const exit = await cli(folder, ['scan', '--json', ...args])
  const incidents = jsonLines(exit.stdout)
  const summary = incidents.pop()?.summary
  return { ...exit, incidents, summary, found: incidents.map(({ kind, action }) => `${kind} ${action}`) }
}

export const scanLog = (t, log, ...args) => scan(folderFor(t, { 'log.jsonl': log }), 'log.jsonl', ...args)

/** The lines of `--loops`, which `scan` and `incidents` both take. */
export async function loopsOf(folder, ...args) {
  const exit = await cli(folder, [...args, '--loops'])
  const loops = jsonLines(exit.stdout)
  return { ...exit, summary: loops.pop()?.summary, loops }
}

/** Counts of actions, without those that are zero. */
export const taken = (actions) => Object.fromEntries(Object.entries(actions).filter(([, count]) => count))
