import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { calling, NEWEST, times } from '../support/index.js'
import { MARK } from '../support/loops.js'
import { jsonLines } from '../support/records.js'
import { folderFor, homeFor } from '../support/scratch.js'
import { frame, Log, readAgain, RUNAWAY_TEXT, troubled } from './support/logs.js'
import { CLI, scan } from './support/run.js'
import { zip } from './support/zip.js'

const withoutFile = (lines) => lines.map((line) => ({ ...line, file: '' }))
const onWindows = process.platform === 'win32'

describe('a .zip export', () => {
  const files = {
    'session.v4.jsonl': troubled(4, { id: 'parent' }),
    'subagents/child/session.v4.jsonl': troubled(4, { id: 'child' }),
  }
  const attached = { 'media/a.png': 'PNG', 'files/ab/abcd/session.jsonl': troubled(0) }
  const exported = zip({ ...files, ...attached })

  it('gives what its logs do, and nothing of its attachments', async (t) => {
    const packed = await scan(folderFor(t, { 'export.ZIP': exported }), 'export.ZIP')
    const unpacked = await scan(folderFor(t, files), '.')
    assert.equal(packed.incidents.length, 4)
    assert.deepEqual(withoutFile(packed.incidents), withoutFile(unpacked.incidents))
    assert.match(packed.incidents[2].file, /^export\.ZIP.subagents.child.session\.v4\.jsonl$/)
    assert.deepEqual([packed.summary, packed.stderr], [unpacked.summary, ''])
  })

  it('is found in a folder, where other archives are passed over', async (t) => {
    const others = { 'photos.zip': zip({ 'a.png': 'PNG' }), 'half.zip': 'PK' }
    const { summary, stderr } = await scan(
      folderFor(t, { 'night.zip': exported, ...others }),
      '.',
      'night.zip',
    )
    assert.deepEqual([summary.sessions, stderr], [2, ''])
  })

  const damaged = Buffer.from(exported).fill(0, 300, 340)
  const broken = [
    ['half downloaded', 'dsh-session-a.zip', exported.subarray(0, 900), /not a whole zip archive/],
    ['without a log', 'dsh-session-a.zip', zip(attached), /no session log in it/],
    ['damaged', 'a.zip', damaged, /a\.zip.session\.v4\.jsonl (cannot be read|is not a session log)/],
    ['named as a log', 'session.jsonl', exported, /read only from a file named \*\.zip/],
  ]
  for (const [fault, name, content, cause] of broken) {
    it(`that is ${fault} is named with its cause`, async (t) => {
      const { stderr, status } = await scan(folderFor(t, { [name]: content }), '.')
      assert.match(stderr, cause)
      assert.equal(status, 2)
    })
  }

  it(`is read as the web UI of DSH ${NEWEST} makes it`, async (t) => {
    const home = await homeFor(t, { guarded: false })
    const delegate = { description: 'Mark', prompt: 'Mark it', run_in_background: false }
    const [ofParent, ofChild] = [[calling({ name: 'subagent', arguments: delegate })], times(7, MARK)]
    // The child runs in the background, so the parent's answer is held until it has made its calls.
    let parent, finish
    const childFinished = new Promise((resolve) => (finish = resolve))
    const script = async ({ session }) => {
      if (session === (parent ??= session)) return ofParent.shift() ?? childFinished.then(() => 'Done.')
      return ofChild.shift() ?? (finish(), 'Marked.')
    }
    const { outcomes } = await home.drive([{ say: 'Delegate' }], script)
    home.profile = 'web'
    const server = await home.serve([])
    t.after(server.stop)
    const cookie = (await fetch(server.url, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0]
    const query = `sessionId=${outcomes[0].session}&includeDescendants=true`
    const answer = await fetch(new URL(`/api/session.export?${query}`, server.url), { headers: { cookie } })
    writeFileSync(join(home.root, 'export.zip'), Buffer.from(await answer.arrayBuffer()))

    const [packed, saved] = [await scan(home.root, 'export.zip'), await scan(home.path)]
    assert.deepEqual([packed.found, packed.summary.sessions], [['repeated-call notice'], 2])
    assert.deepEqual(withoutFile(packed.incidents), withoutFile(saved.incidents))
  })
})

describe('a piped log', () => {
  const piped = (command, input) =>
    jsonLines(spawnSync(command[0], command.slice(1), { input, encoding: 'utf8' }).stdout)

  for (const version of [0, 2, 4]) {
    it(`of a fork of a fork, in format v${version}, gives what the file does`, async (t) => {
      const log = troubled(version).fork().reply({ text: RUNAWAY_TEXT }).fork().say('Go').times(6, readAgain)
      const { stdout, found } = await scan(folderFor(t, { 'log.jsonl': log }), 'log.jsonl')
      const scanning = [process.execPath, CLI, 'scan', '--json']
      const commands = [[...scanning, '-']]
      if (!onWindows) commands.push(['sh', '-c', 'cat | "$@"', 'sh', ...scanning, '/dev/stdin'])

      assert.deepEqual(found, ['repeated-call notice'])
      for (const command of commands) {
        for (const input of [String(log), frame(String(log))]) {
          assert.deepEqual(withoutFile(piped(command, input)), withoutFile(jsonLines(stdout)))
        }
      }
    })
  }
})

describe('a linked session', { skip: onWindows }, () => {
  const name = 'session.v4.jsonl'
  const links = {
    'its folder': (at) => symlinkSync(at('work/s'), at('link')),
    'a folder above it, in a circle': (at) => symlinkSync(at('.'), at('work/s/up')),
    'its file': (at) => symlinkSync(at(`work/s/${name}`), at('latest.jsonl')),
    'its file, by a hard link': (at) => linkSync(at(`work/s/${name}`), at(`copy/${name}`)),
    'an older generation': (at) => symlinkSync(at('work/s/session.jsonl'), at('copy/session.jsonl')),
  }
  for (const [target, link] of Object.entries(links)) {
    it(`counts once with a link to ${target}`, async (t) => {
      const folder = folderFor(t, { [`work/s/${name}`]: troubled(4), 'work/s/session.jsonl': new Log(0) })
      mkdirSync(join(folder, 'copy'))
      link((path) => join(folder, path))
      const { summary, stderr } = await scan(folder, '.')
      assert.deepEqual([summary.sessions, summary.incidents, stderr], [1, 2, ''])
    })
  }

  it('is found when the link is the only way to it', async (t) => {
    const folder = folderFor(t, { [`elsewhere/s/${name}`]: troubled(4), 'sessions/notes.txt': '' })
    symlinkSync(join(folder, 'elsewhere'), join(folder, 'sessions', 'work'))
    assert.equal((await scan(folder)).summary.sessions, 1)
  })
})
