/** How the WebAssembly build's paths, which all start at `/`, become those of Windows. */
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { modulePath, restart, systemPath } from '../../js/wasm/paths.js'

const { raw } = String
const PATHS = [
  ['a relative path', 'C:/work/logs/会话.jsonl', raw`C:\work\logs\会话.jsonl`],
  ['a path on another drive', 'C:/work/d:/logs/a.jsonl', raw`d:\logs\a.jsonl`],
  ['the home, as DSH writes it', raw`C:\Users\Li Na\.dsh/unloop`, raw`C:\Users\Li Na\.dsh\unloop`],
  ['a drive alone', 'C:/work/D:', 'D:\\'],
  ['a way up', 'C:/work/sub/../a.jsonl', raw`C:\work\a.jsonl`],
  ['a share', raw`C:/work/\\server/share/a.jsonl`, raw`\\server\share\a.jsonl`],
  ['a drive, from a share', raw`\\server/share/C:/a.jsonl`, raw`C:\a.jsonl`],
  ['a long path', raw`C:/work/\\?/D:/a.jsonl`, raw`D:\a.jsonl`],
  ['the root of the current drive', 'logs/a.jsonl', raw`\logs\a.jsonl`],
]

for (const [name, path, expected] of PATHS) {
  test(`${name} is found`, () => assert.equal(systemPath(path, true), expected))
}

test("the system's paths come back unchanged", () => {
  for (const path of [raw`C:\Users\Li Na`, 'D:\\', raw`\\server\share\folder`]) {
    assert.equal(systemPath(modulePath(path, true).slice(1), true), path)
  }
})

test('a later drive or share is a link to itself, so that a file has one real path', () => {
  const paths = ['C:/work/D:', raw`C:/work/\\server/share`, 'C:', raw`\\server/share`, 'C:/work/D:/logs']
  assert.deepEqual(
    paths.map((path) => restart(path, true)),
    ['/D:', raw`/\\server/share`, undefined, undefined, undefined],
  )
})

test('elsewhere a colon and a backslash are letters like any other', () => {
  const path = raw`home/C:/a\b`
  assert.deepEqual([systemPath(path, false), restart('home/C:', false)], [`/${path}`, undefined])
})
