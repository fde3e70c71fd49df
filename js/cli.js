#!/usr/bin/env node
/** The `dsh-unloop` command. The addon reads the arguments and does the printing. */
import { loadAddon } from './addon-loader.js'

const args = process.argv.slice(2)
const { addon, problem } = loadAddon()

/** @param {string} message */
function fail(message) {
  console.error('%s', message)
  return args[0] === 'doctor' ? 1 : 2
}

// With no listener for SIGINT, Node ends the process on Ctrl-C even while the addon is running.
try {
  process.exitCode = addon ? addon.runCli(args) : fail(problem)
} catch (error) {
  process.exitCode = fail(`dsh-unloop had a fault; please report it: ${JSON.stringify(String(error))}`)
}
