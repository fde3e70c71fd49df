// The methods of the two classes are made to panic on a real host, in tests/host/faults.test.js.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { addonPath } from '../../js/addon-file.js'
import { loadAddon } from '../../js/addon-loader.js'
import { mustRun } from '../support/index.js'

const ARGUMENTS = { density: "'a', 12", runCli: "[], '', () => true" }
const functions = Object.entries(loadAddon().addon).filter(
  ([name, value]) => typeof value === 'function' && /^[a-z]/.test(name),
)
assert.notEqual(functions.length, 0)

for (const [name] of functions) {
  test(`a panic in ${name} is thrown as an error, and prints nothing`, async () => {
    const call = `require(process.argv[1]).${name}(${ARGUMENTS[name] ?? "'{}'"})`
    const script = `try { ${call} } catch (error) { console.log(error.message) }`
    const env = { ...process.env, DSH_UNLOOP_INJECT_PANIC: name }
    const { stdout, stderr } = await mustRun([process.execPath, '--eval', script, addonPath()], { env })
    assert.deepEqual([stdout.trim(), stderr], [`panic injected into ${name}`, ''])
  })
}
