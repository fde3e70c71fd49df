import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { describe, it } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { assertCompleted, assertStopped, assertUpgrades } from '../support/checks.js'
import { byPrompt, calling, HOSTS, read, times, write } from '../support/index.js'
import { RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, incidents, notices, textsOf, toldToScript } from '../support/seen.js'

const [TASK, PART] = ['Fix the parser', 'Study the parser']
const delegate = (prompt = PART) => calling({ name: 'subagent', arguments: { description: PART, prompt } })
/** The child works in the background, and its result may wake the parent for one more reply. */
const ANSWERS = times(3, 'Done.')
const isParents = ({ messages }) => messages.some(({ role, text }) => role === 'user' && text === TASK)

describe('a subagent', () => {
  it('is guarded on its own counts, unseen by its parent', async (t) => {
    const home = await homeFor(t, { files: ['notes.txt'] })
    const reread = calling(read('notes.txt'))
    const script = byPrompt({
      [TASK]: [...times(4, reread), delegate(), ...ANSWERS],
      [PART]: [RUNAWAY, ...times(4, reread), 'It drops a field.'],
    })
    const run = await home.run(TASK, script)

    assertCompleted(run)
    const [parent, child] = home.sessions().map(({ header }) => header.id)
    const last = (id) => run.requests.findLast(({ session }) => session === id)
    assert.equal(notices(last(child)).length, 1)
    assert.deepEqual(notices(last(parent)), [])
    assert.ok(textsOf(last(parent), 'user').includes('It drops a field.'))
    assert.deepEqual(
      home.journal().map(({ kind, session }) => [kind, session]),
      [['runaway-stream', child]],
    )
  })
})

for (const host of HOSTS) {
  describe(`a subagent that loops on DSH ${host}`, () => {
    it('fails alone, and its parent is told over what', async (t) => {
      const home = await homeFor(t, { host })
      const script = (request, index) => (index === 0 ? delegate() : isParents(request) ? 'Done.' : RUNAWAY)
      const run = await home.drive([{ say: TASK, settle: true }, { command: '/unloop' }], script)

      assert.ok(endings(run).every((end) => end === 'completed'))
      const [told, ...more] = notices(run.requests.findLast(isParents))
      assert.match(told, new RegExp(`${home.sessions()[1].header.id} was stopped for looping.*Write it`))
      assert.deepEqual(more, [])
      assert.equal(toldToScript(run).length, 3, 'two cuts and the stop')
      assert.match(run.outcomes[1].command.text, /Loops: 1\.\nSubagent .*\n- Runaway reply.*stopped/)
      await assertUpgrades(home)
    })
  })
}

describe('a parent that starts a new subagent for each one that is stopped', () => {
  /** It words the task anew each time, and waits for the child that is at work. */
  function respawning() {
    let children = 0
    return (request) => {
      if (!isParents(request)) return RUNAWAY
      if (notices(request).length < children) return 'I will wait for it.'
      return delegate(`${PART}${', with more care'.repeat(children++)}`)
    }
  }

  for (const host of HOSTS) {
    it(`is stopped itself within 8 of them on DSH ${host}`, async (t) => {
      const home = await homeFor(t, { host, config: { cutRetries: 0 } })
      const run = await home.drive([{ say: TASK, settle: true }], respawning())

      assert.equal(endings(run).at(-1), 'LOOP_DETECTED')
      assert.ok(home.sessions().length - 1 <= 8)
      assert.equal(incidents(home).at(-1), 'stopped-subagent stop')
    })
  }
})

describe('a stop', () => {
  it('holds when a subagent settles later, and fails the run', async (t) => {
    const home = await homeFor(t, { config: { cutRetries: 0 } })
    const run = await home.run(TASK, async (request, index) => {
      if (isParents(request)) return index === 0 ? delegate() : RUNAWAY
      while (!existsSync(home.journalPath)) await sleep(50)
      return { text: [{ pauseMs: 300 }, 'It drops a field.'] }
    })

    assertStopped(run)
    const ends = home.sessions()[0].events.filter(({ type }) => type === 'turn/end')
    assert.deepEqual(
      ends.map(({ data }) => data.reason.error?.code),
      times(2, 'LOOP_DETECTED'),
    )
    assert.equal(run.requests.filter(isParents).length, 2)
    assert.deepEqual(incidents(home), ['runaway-stream stop'])
  })
})

describe('a follow-up from its parent', () => {
  it('restarts the counts of a subagent that is at work', async (t) => {
    const home = await homeFor(t, { files: ['notes.txt'] })
    const [halfway, followedUp] = [latch(), latch()]
    let [parents, childs] = [0, 0]
    const run = await home.run(TASK, async (request) => {
      if (!isParents(request)) {
        if (++childs === 5) await (halfway.open(), followedUp.opened)
        return childs < 9 ? calling(read('notes.txt')) : 'It drops a field.'
      }
      if (++parents === 1) return delegate()
      if (parents > 2) return (followedUp.open(), 'Done.')
      await halfway.opened
      const [agent_id] = textsOf(request, 'tool')[0].match(/[\da-f-]{36}/)
      return calling({ name: 'send_message', arguments: { agent_id, message: 'Read the notes some more' } })
    })

    assertCompleted(run)
    assert.ok(
      textsOf(
        run.requests.findLast((request) => !isParents(request)),
        'user',
      ).includes('Read the notes some more'),
    )
    assert.equal(childs, 9)
    assert.deepEqual(incidents(home), [])
  })

  function latch() {
    let open
    return { opened: new Promise((resolve) => (open = resolve)), open }
  }
})

describe('a budget', () => {
  const work = (_, index) => calling(write(`part-${index}.txt`))

  it('covers a task and its subagents together', async (t) => {
    const home = await homeFor(t, { config: { maxRequests: 7 } })
    const run = await home.run(TASK, (request, index) => {
      if (!isParents(request)) return work(request, index)
      return index === 0 ? delegate() : 'I will wait for it.'
    })

    assertStopped(run)
    assert.match(run.stderr, /dsh: LOOP_DETECTED.*maxRequests/)
    assert.equal(run.requests.length, 7)
  })
})
