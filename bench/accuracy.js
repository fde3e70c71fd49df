/**
 * Measures the guard on a labelled corpus, beside its peers. With `--check`: no peers, and status 1 if a goal
 * is missed. `--only` names the parts to run, separated by commas. `--seed` draws other real files.
 */
import { measureCases } from './accuracy/cases.js'
import { measureFiles } from './accuracy/files.js'
import { printGoals } from './accuracy/goals.js'
import { measureModern, measureSessions } from './accuracy/sessions.js'
import { measurePrompted, measureTexts } from './accuracy/text.js'
import { readCommandLine } from './lib/corpus.js'

const PARTS = new Map([
  ['prompted', measurePrompted],
  ['texts', measureTexts],
  ['files', () => measureFiles(String(flags.seed ?? 1))],
  ['sessions', measureSessions],
  ['modern', measureModern],
  ['cases', measureCases],
])

const { flags, corpus } = readCommandLine('bench:accuracy', {
  check: { type: 'boolean' },
  only: { type: 'string' },
  seed: { type: 'string' },
})
const names = typeof flags.only === 'string' ? flags.only.split(',') : [...PARTS.keys()]
const parts = names.map((name) => PARTS.get(name) ?? refuse(name)).map((measure) => measure(corpus))

const goals = parts.flatMap((part) => part.goals)
printGoals(goals)
for (const part of parts) part.printDetails?.()
if (flags.check) process.exitCode = goals.every(({ isMet }) => isMet) ? 0 : 1
else for (const part of parts) await part.printPeers?.()

/** @param {string} name */
function refuse(name) {
  console.error(`There is no part "${name}". The parts are ${[...PARTS.keys()].join(', ')}.`)
  return process.exit(2)
}
