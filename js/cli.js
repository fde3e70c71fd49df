#!/usr/bin/env node
/** The `dsh-unloop` command. The addon reads the arguments and does the printing. */
import { PACKAGE } from './addon-file.js'
import { describeFault, findProblems, loadAddon } from './addon-loader.js'

const args = process.argv.slice(2)
const { addon, problem } = loadAddon({ isCommand: true })

/** @param {string} message */
function fail(message) {
  console.error('%s', message)
  return args[0] === 'doctor' ? 1 : 2
}

function run() {
  // With no listener for SIGINT, Node ends the process on Ctrl-C even while the addon is running.
  try {
    return addon ? addon.runCli(args, PACKAGE, findProblems) : fail(problem)
  } catch (error) {
    return fail(`dsh-unloop had a fault; please report it: ${JSON.stringify(describeFault(error))}`)
  }
}

// Someone with no Node of their own preloads this file into `dsh`, which must not go on to start.
process.exit(run())
