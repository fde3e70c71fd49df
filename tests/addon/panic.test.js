// The methods of the two classes are made to panic on a real host, in tests/host/faults.test.js.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { mustRun } from '../support/index.js'

const LOADER = new URL('../../js/addon-loader.js', import.meta.url)
const ARGUMENTS = { density: "'a', 12", runCli: "[], '', () => ({})" }
const functions = Object.entries(loadAddon().addon).filter(
  ([name, value]) => typeof value === 'function' && /^[a-z]/.test(name),
)
assert.notEqual(functions.length, 0)

/** The output of `script`, run where `name` panics. It can use `addon` and `attempt`, which prints a fault. */
async function run(name, script) {
  const preamble = `
    import { describeFault, loadAddon } from ${JSON.stringify(LOADER)}
    const { addon } = loadAddon()
    const attempt = (work) => { try { work() } catch (error) { console.log(describeFault(error)) } };`
  const env = { ...process.env, DSH_UNLOOP_INJECT_PANIC: name }
  const command = [process.execPath, '--input-type=module', '--eval', preamble + script]
  const { stdout, stderr } = await mustRun(command, { env })
  assert.equal(stderr, '')
  return stdout.trim()
}

for (const [name] of functions) {
  test(`a panic in ${name} is thrown as an error that says where, and prints nothing`, async () => {
    const fault = await run(name, `attempt(() => addon.${name}(${ARGUMENTS[name] ?? "'{}'"}))`)
    const place = name === 'panicLocation' ? '' : String.raw` \(at binding.src.\S+\.rs:\d+:\d+\)`
    assert.match(fault, new RegExp(`^Error: panic injected into ${name}${place}$`))
  })
}

test('an error that is no panic is not given the place of an earlier one', async () => {
  const script = `try { addon.density('a', 12) } catch {}; attempt(() => new addon.Engine().configure(1))`
  assert.match(await run('density', script), /^Error: (?![^]*\(at src)/)
})

test('an object stays usable after a great many panics in its methods', async () => {
  const script = `
    const engine = new addon.Engine()
    let panics = 0
    for (let count = 0; count < 20_000; count++) try { engine.complaint } catch { panics++ }
    console.log(panics, engine.configure('{}'))`
  assert.match(await run('complaint', script), /^20000 .*is guarding/)
})
