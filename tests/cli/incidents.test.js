import assert from 'node:assert/strict'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { jsonLines } from '../support/records.js'
import { folderFor } from '../support/scratch.js'
import { START } from './support/logs.js'
import { cli, STEERING } from './support/run.js'

const entry = (session, more) => ({
  version: 1,
  time: START,
  session,
  kind: 'repeated-call',
  action: 'deny',
  summary: 'the same call 10 times',
  excerpt: 'bash: ls',
  acted: true,
  ...more,
})
const ENTRIES = [entry('old'), entry('watched', { acted: false }), entry('new\x1b[2J', { excerpt: '\x9b2J' })]
const [older, ...current] = ENTRIES.map((entry) => `${JSON.stringify(entry)}\n`)
const JOURNAL = {
  'unloop/incidents.1.jsonl': older,
  'unloop/incidents.jsonl': current.join('{"version":1,"ti\n'),
}

describe('incidents', () => {
  it('lists both files of the journal, oldest first, around a torn line', async (t) => {
    const { stdout, stderr, status } = await cli(folderFor(t, JOURNAL), ['incidents'])
    assert.match(
      stdout,
      /^old\n {2}2026-01-02 03:04:05 {2}repeated-call {2}refused the call\n.*10 times\n.*bash: ls\n/,
    )
    assert.match(stdout, /watched\n.*only observed; would refuse the call[^]*3 incidents in 3 sessions/)
    assert.doesNotMatch(stdout, STEERING)
    assert.match(stderr, /skipped 1 line of/)
    assert.equal(status, 0)
  })

  it('narrows to a session or to the latest, as JSON too', async (t) => {
    const folder = folderFor(t, JOURNAL)
    const listed = async (...args) => jsonLines((await cli(folder, ['incidents', '--json', ...args])).stdout)
    assert.deepEqual(await listed('--session', 'atch'), [ENTRIES[1]])
    assert.deepEqual(await listed('--last', '2'), ENTRIES.slice(1))
  })

  it('says where it looked when there are none', async (t) => {
    const folder = folderFor(t)
    const { stdout, status } = await cli(folder, ['incidents'])
    assert.ok(stdout.startsWith(`No incidents in ${join(folder, 'unloop', 'incidents.jsonl')}`), stdout)
    assert.equal(status, 0)
  })
})
