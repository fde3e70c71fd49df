import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { folderFor } from '../support/scratch.js'
import { flood, frame, Log, readAgain, RUNAWAY_TEXT, troubled } from './support/logs.js'
import { cli, scan, scanLog, STEERING } from './support/run.js'

const BOTH = ['repeated-call notice', 'runaway-stream cut']
const lines = troubled(4).lines()
const clean = lines.join('')

describe('a torn log', () => {
  const frames = lines.map(frame)
  const torn = {
    line: clean.slice(0, -40),
    'line, in the middle of a character': Buffer.from(`${lines.slice(0, -1).join('')}{"type":"好`).subarray(
      0,
      -1,
    ),
    frame: Buffer.concat(frames).subarray(0, -40),
    'frame header': Buffer.concat([...frames.slice(0, -1), frames.at(-1).subarray(0, 3)]),
  }
  for (const [part, content] of Object.entries(torn)) {
    it(`loses only its last ${part}`, async (t) => {
      const { found, status, stderr } = await scanLog(t, content)
      assert.deepEqual([found, status, stderr], [BOTH.slice(0, 1), 1, ''])
    })
  }
})

describe('a broken file', () => {
  const header = frame(lines[0])
  const broken = [
    ['empty', '', /is empty/],
    ['binary', Buffer.from([0x1f, 0x8b, 8, 0, 0xff, 0x1b, 10]), /neither zstd nor JSON/],
    ['headless', lines.slice(1).join(''), /no session header/],
    ['from the future', new Log(5), /format v5, which is newer than this dsh-unloop knows \(v0 to v4\)/],
    [
      'damaged zstd',
      Buffer.concat([header, Buffer.from('not a frame'), header]),
      /damaged zstd frame at line 2/,
    ],
    ['a compressed flood', Buffer.concat([header, flood(8000)]), /over the limit of 256 MiB \(line 2\)/],
  ]
  for (const [name, content, cause] of broken) {
    it(`that is ${name} is named with its cause, and the others are reported`, async (t) => {
      const folder = folderFor(t, { 'a/session.v4.jsonl': content, 'b/session.v4.jsonl': clean })
      const { found, status, stderr, summary } = await scan(folder, '.')
      assert.match(stderr, cause)
      assert.ok(stderr.includes(join('a', 'session.v4.jsonl')), stderr)
      assert.deepEqual([found, status, summary.unreadable], [BOTH, 2, 1])
    })
  }

  it('with a plain line over the limit is refused', async (t) => {
    const folder = folderFor(t, { 'log.jsonl': clean })
    truncateSync(join(folder, 'log.jsonl'), 300 << 20)
    const { found, status, stderr } = await scan(folder, 'log.jsonl')
    assert.match(stderr, /over the limit of 256 MiB/)
    assert.deepEqual([found, status], [BOTH, 2])
  })

  it('with bad lines in its middle is read around them', async (t) => {
    const { found, status, stderr } = await scanLog(
      t,
      lines.toSpliced(2, 0, '{"type":"step/e\n', 'x\n').join(''),
    )
    assert.match(stderr, /no valid JSON event on line 3 .* and on 1 more/)
    assert.deepEqual([found, status], [BOTH, 2])
  })
})

describe('an event of another plugin', () => {
  const withEvent = (event) => lines.toSpliced(2, 0, `${JSON.stringify(event)}\n`)

  it('is passed over at any length, plain or compressed', async (t) => {
    for (const length of [1, 170_000, 180_000, 1_000_000]) {
      const log = withEvent({ type: 'other/note', data: { message: '好'.repeat(length) } })
      const bytes = Buffer.from(log.join(''))
      const frames = Array.from({ length: Math.ceil(bytes.length / 50_000) }, (_, n) =>
        frame(bytes.subarray(n * 50_000, (n + 1) * 50_000)),
      )
      for (const content of [bytes, Buffer.concat(frames)]) {
        const { found, status, stderr } = await scanLog(t, content)
        assert.deepEqual([found, status, stderr], [BOTH, 1, ''], `${length}`)
      }
    }
  })

  it('may have a string for its message, which a reply may not', async (t) => {
    const log = withEvent({ type: 'assistant/message', data: { message: 'Hello' } })
    const { found, status, stderr } = await scanLog(t, log.join(''))
    assert.match(stderr, /line 3 .*its message is a string/)
    assert.deepEqual([found, status], [BOTH, 2])
  })
})

describe('a path with no logs', () => {
  it('says where it looked', async (t) => {
    const folder = folderFor(t, { 'log.jsonl': clean })
    const [home, missing] = [await scan(folder), await scan(folder, 'gone', 'log.jsonl')]
    mkdirSync(join(folder, 'sessions'))
    const empty = await scan(folder)

    assert.ok(home.stderr.includes(`${join(folder, 'sessions')} does not exist. Set DSH_HOME`), home.stderr)
    assert.ok(missing.stderr.includes(`${join(folder, 'gone')} does not exist`), missing.stderr)
    assert.ok(empty.stderr.includes(`in or below ${join(folder, 'sessions')}`), empty.stderr)
    assert.deepEqual([home.status, missing.status, empty.status], [2, 2, 0])
    assert.deepEqual(missing.found, BOTH)
  })

  it('is not what a journal beside the logs makes of a folder', async (t) => {
    const folder = folderFor(t, { 'unloop/incidents.jsonl': '{"version":1}\n', 'log.jsonl': clean })
    const { found, status, stderr } = await scan(folder, '.')
    assert.deepEqual([found, status, stderr], [BOTH, 1, ''])
  })
})

describe('what changes nothing', () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`
  const forms = {
    'a BOM': `\ufeff${clean}`,
    'a BOM inside zstd': frame(`\ufeff${clean}`),
    'UTF-16, as PowerShell redirects it': Buffer.from(`\ufeff${clean}`, 'utf16le'),
    CRLF: clean.replaceAll('\n', '\r\n'),
    'blank lines': `\n${clean.replaceAll('\n', '\n \t\n\n')}`,
    'no last line break': clean.trimEnd(),
    'events of other plugins': lines
      .toSpliced(3, 0, `{"type":"x/y","data":${deep}}\n`, '{"type":"x/z","data":{"message":1,"name":[]}}\n')
      .join(''),
  }
  for (const [name, content] of Object.entries(forms)) {
    it(name, async (t) => {
      const [expected, actual] = await Promise.all([scanLog(t, clean), scanLog(t, content)])
      assert.deepEqual(expected.found, BOTH)
      assert.deepEqual(actual, expected)
    })
  }

  it('lone surrogates, which count as one unit each', async (t) => {
    const saying = (opening) =>
      scanLog(t, new Log().say(opening).reply({ text: `${opening} ${RUNAWAY_TEXT}` }))
    const [lone, whole] = await Promise.all([saying('\ud83d \udc00\ud800'), saying('\ufffd \ufffd\ufffd')])
    assert.deepEqual(whole.found, BOTH.slice(1))
    assert.deepEqual(lone, whole)
  })

  it('lone surrogates or deep nesting in arguments, which keep their identity', async (t) => {
    const nested = (value) => `{"a":${'['.repeat(300)}${value}${']'.repeat(300)}}`
    for (const args of [(n) => `{"a":"${String.fromCharCode(0xd800 + n)}"}`, nested]) {
      const calling = (pick) =>
        scanLog(
          t,
          new Log().times(6, (log, n) => log.call('probe', args(pick(n)), 'ok')),
        )
      assert.deepEqual((await calling(() => 1)).found, BOTH.slice(0, 1))
      assert.ok(!(await calling((n) => n)).found.includes(BOTH[0]))
    }
    const dispatch = `{"type":"tool/ptc-dispatch","data":{"name":"probe","arguments":${deep},"content":[]}}\n`
    const { summary, stderr } = await scanLog(t, lines[0] + dispatch.repeat(6))
    assert.deepEqual([summary.calls, stderr], [6, ''])
  })

  it('a scan, to the log itself', async (t) => {
    const file = join(folderFor(t, { 'log.jsonl': clean.slice(0, -40) }), 'log.jsonl')
    const state = () => [readFileSync(file, 'utf8'), statSync(file).mtimeMs]
    const before = state()
    await scan(join(file, '..'), file)
    assert.deepEqual(state(), before)
  })
})

describe('control sequences in a log', () => {
  it('never reach the terminal', async (t) => {
    const evil = '\x1b]0;x\x07\x1b[2J\x9b1m\u202e\r'
    const log = new Log(4, { id: `id${evil}` })
      .add('session/title', { title: evil })
      .times(6, (log) => log.call(`tool${evil}`, { evil }, evil))
      .reply({ text: `${evil}Again and again we go.\n`.repeat(400) })
    const bad = `${JSON.stringify({ type: 'user/message', data: { content: evil } })}\n`
    const folder = folderFor(t, { 'log.jsonl': readAgain(log) + bad })
    for (const args of [['scan'], ['scan', '--json']]) {
      const { stdout, stderr } = await cli(folder, [...args, 'log.jsonl'])
      assert.match(stdout, /repeated-call[^]*runaway-stream/)
      assert.match(stderr, /no valid JSON event/)
      assert.doesNotMatch(stdout + stderr, STEERING)
    }
  })
})
