/**
 * Makes a checkout ready: installs the build tools if they are missing or outdated, and builds the native addon.
 *
 *     node scripts/setup.js [--tools-only]
 */
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'

/** @param {string} path */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

/** @param {string} command */
function run(command) {
  // Standard output is left to the command that follows, whose last line may be read as JSON.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', process.stderr, 'inherit'] })
  if (status !== 0) process.exit(status ?? 1)
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('npm ci --ignore-scripts --include=dev')
}
if (!process.argv.includes('--tools-only')) run('npm run --silent build')
