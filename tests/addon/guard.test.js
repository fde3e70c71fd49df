// The addon through its JavaScript interface. Needs no host, so it also runs where DSH has no build.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { DeltaBatcher } from '../../js/delta-batcher.js'
import { toCall } from '../../js/messages.js'
import { folderFor } from '../support/scratch.js'

const { addon, problem } = loadAddon()
assert.ok(addon, problem)

function agent(config = {}, home = undefined) {
  const engine = new addon.Engine(home)
  engine.configure(JSON.stringify(config))
  const guard = new addon.AgentGuard('session-1')
  const call = (args, result = 'same') => {
    const toolCall = toCall({ name: 'read', arguments: args })
    guard.request(engine, 0)
    return guard.beforeCall(engine, toolCall, 0) ?? guard.afterCall(engine, toolCall, result, false, 0)
  }
  const repeat = (times) => Array.from({ length: times }, () => call({})).filter(Boolean)
  return { engine, guard, call, repeat }
}

test('density has the values that dsh-loop-guard gives', () => {
  assert.equal(addon.density('</parameter>\n'.repeat(1729), 12), 0.9994216310005783)
  assert.equal(addon.density('a\nb\nc\n'.repeat(10), 12), 0.8766666666666667)
})

test('a runaway reply gets the same well-formed report at any delta size', () => {
  const text = `I will start with the parser \ud800.\n${'好😀写。执行。'.repeat(2000)}`
  const reports = [1, 3, 16, text.length].map((size) => {
    const { engine, guard } = agent()
    const batcher = new DeltaBatcher(addon, (channel, units) => guard.stream(engine, channel, units, 0))
    for (let at = 0; at < text.length; at += size) {
      const report = batcher.add({ type: 'reasoning-delta', text: text.slice(at, at + size) })
      if (report) return report
    }
    return batcher.flush()
  })
  assert.equal(reports[0].action, 'cut')
  assert.deepEqual([reports[0].retry, reports[0].failure.code], [true, 'LOOP_DETECTED'])
  assert.ok(reports[0].notice.text.isWellFormed())
  for (const report of reports) assert.deepEqual(report, reports[0])
})

test('deltas are judged in their own channel, in order, and none is left over', () => {
  const judged = []
  const batcher = new DeltaBatcher(addon, (channel, text) => void judged.push([channel, text]))
  batcher.add({ type: 'reasoning-delta', text: 'a' })
  batcher.add({ type: 'reasoning-delta', text: 'b' })
  batcher.add({ type: 'text-delta', text: 'c' })
  batcher.add({ type: 'tool-call-delta', argumentsDelta: 'd' })
  batcher.flush()
  const { Reasoning, Text, Arguments } = addon.StreamChannel
  assert.deepEqual(judged, [
    [Reasoning, 'ab'],
    [Text, 'c'],
    [Arguments, 'd'],
  ])
})

test('arguments that differ only in a lone surrogate are different calls', () => {
  const { call } = agent()
  const reports = Array.from({ length: 12 }, (_, n) => call({ file_path: String.fromCharCode(0xd800 + n) }))
  assert.deepEqual(reports.filter(Boolean), [])
})

test('deny warns, refuses and then stops', () => {
  const { engine, guard, repeat } = agent({ mode: 'deny' })
  assert.deepEqual(
    repeat(13).map(({ action }) => action),
    ['notice', ...Array(3).fill('deny')],
  )
  const { action, retry, failure, notice } = guard.request(engine, 0)
  assert.deepEqual([action, retry], ['stop', false])
  assert.equal(failure.message, notice.text.replace('] ', '] repeated-call: '))
})

test('observe journals an incident and gives nothing to act with', (t) => {
  const home = folderFor(t)
  const [report] = agent({ mode: 'observe' }, home).repeat(6)
  assert.equal(report.notice, undefined)
  assert.equal(JSON.parse(report.entry).acted, false)
  assert.equal(readFileSync(join(home, 'unloop', 'incidents.jsonl'), 'utf8'), `${report.entry}\n`)
})

test('a journal that cannot be written costs one warning and no notice', (t) => {
  const home = folderFor(t)
  writeFileSync(join(home, 'unloop'), 'a file where the folder should be')
  const reports = agent({ mode: 'remind' }, home).repeat(16)
  assert.deepEqual(
    reports.map(({ warning, notice }) => [Boolean(warning), Boolean(notice)]),
    [
      [true, true],
      [false, true],
      [false, true],
    ],
  )
})

test('a wrong value leaves the one in force', () => {
  const { engine, repeat } = agent({ callWarnCount: 2 })
  engine.configure('{"callWarnCount": "many", "mode": "loud"}')
  assert.match(engine.complaint, /callWarnCount is "many"[^]*mode is "loud"/)
  assert.equal(repeat(2).length, 1)
})
