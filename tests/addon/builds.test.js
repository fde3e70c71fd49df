/** The native and the WebAssembly build answer alike, and the second keeps a journal as safely as the first. */
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { toCall } from '../../js/messages.js'
import { cli } from '../cli/support/run.js'
import { CHECKOUT, mustRun } from '../support/index.js'
import { folderFor } from '../support/scratch.js'

const [native, wasm] = ['native', 'wasm'].map((build) => loadAddon({ build }))
assert.deepEqual([native.fallback ?? native.problem, wasm.problem], [undefined, undefined])

/** Text whose encoding is easy to get wrong on the way into a module. */
const TEXTS = {
  English: 'Wait, let me check that file again. ',
  Chinese: '好的，我再检查一下这个文件。',
  'emoji and a null': 'Done 😀\0 and 𠮷 once more. ',
  'halves of surrogate pairs': 'cut \ud83d" here \ude00x and \ud83d',
}

function reports({ addon }, text) {
  const engine = new addon.Engine()
  engine.configure('{"mode":"deny"}')
  const guard = new addon.AgentGuard(text)
  const call = toCall({ name: text, arguments: { text } })
  const all = Array.from({ length: 12 }, (_, step) => [
    guard.request(engine, step),
    guard.beforeCall(engine, call, step) ?? guard.afterCall(engine, call, text.repeat(50), true, step),
  ])
  const other = new addon.AgentGuard(text)
  // Larger than the memory that the module starts with.
  const cut = other.stream(engine, addon.StreamChannel.Text, text.repeat(400_000), 0)
  return [cut, ...all.flat()].filter(Boolean)
}

for (const [name, text] of Object.entries(TEXTS)) {
  test(`both builds give the same reports on ${name}`, () => {
    const expected = reports(native, text)
    assert.ok(expected.length >= 3 && expected[0].action === 'cut')
    assert.deepEqual(reports(wasm, text), expected)
  })
}

test('both builds describe and check a config alike', () => {
  const answers = ({ addon }) => [addon.configSchema(), addon.checkSettings('{"mdoe":1,"window":1e12}')]
  assert.deepEqual(answers(wasm), answers(native))
})

test('two hosts on the WebAssembly build share a private journal across a rotation', async (t) => {
  const [home, count] = [folderFor(t), 2500]
  const host = (name) => `
    import { loadAddon } from ${JSON.stringify(new URL('../../js/addon-loader.js', import.meta.url))}
    const { addon } = loadAddon({ build: 'wasm' })
    const engine = new addon.Engine(${JSON.stringify(home)})
    for (let n = 0; n < ${count}; n++) {
      const guard = new addon.AgentGuard('${name}' + n)
      const { warning } = guard.stream(engine, addon.StreamChannel.Text, ${JSON.stringify(TEXTS.English)}.repeat(200), n)
      if (warning) throw new Error(warning)
      guard.release(engine)
    }`
  await Promise.all(
    ['a', 'b'].map((name) => mustRun([process.execPath, '--input-type=module', '-e', host(name)])),
  )

  const folder = join(home, 'unloop')
  const lines = ['incidents.1.jsonl', 'incidents.jsonl'].flatMap((file) =>
    readFileSync(join(folder, file), 'utf8').split('\n').filter(Boolean),
  )
  assert.equal(new Set(lines.map((line) => JSON.parse(line).session)).size, 2 * count)
  if (process.platform === 'win32') return
  const modes = ['.', ...readdirSync(folder)].map((file) => statSync(join(folder, file)).mode & 0o777)
  assert.deepEqual(new Set(modes), new Set([0o700, 0o600]))
})

test('both builds of the command print the same, in any time zone and through links', async (t) => {
  const folder = folderFor(t)
  const engine = new native.addon.Engine(join(folder, '.dsh'))
  for (const time of [Date.UTC(2026, 0, 1), Date.UTC(2026, 6, 1)]) {
    const guard = new native.addon.AgentGuard('会话')
    guard.request(engine, time)
    guard.stream(engine, native.addon.StreamChannel.Text, TEXTS.Chinese.repeat(500), time)
  }
  symlinkSync(folder, join(folder, 'circle'), 'junction')
  const commands = [['incidents'], ['scan', '~/circle', 'missing'], ['scan', join(CHECKOUT, 'LICENSE')]]
  for (const [args, TZ] of [
    ...commands.map((args) => [args, 'Asia/Shanghai']),
    [['incidents'], 'America/New_York'],
  ]) {
    const env = { TZ, DSH_HOME: '', HOME: folder, USERPROFILE: folder }
    const run = async (DSH_UNLOOP_BUILD) => {
      const { status, stdout, stderr } = await cli(folder, args, { ...env, DSH_UNLOOP_BUILD })
      return { status, text: (stdout + stderr).replaceAll('\\', '/') }
    }
    const expected = await run('native')
    assert.match(expected.text, /2026-0|does not exist|LICENSE/)
    assert.deepEqual(await run('wasm'), expected)
  }
})
