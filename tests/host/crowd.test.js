import assert from 'node:assert/strict'
import { it } from 'node:test'
import { byPrompt, calling, read, times } from '../support/index.js'
import { RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { endings, notices, textsOf } from '../support/seen.js'

it('200 agents at once keep separate counts', async (t) => {
  const home = await homeFor(t, { config: { callWarnCount: 3 }, files: ['notes.txt'] })
  const reread = calling(read('notes.txt'))
  // Every agent makes the same call, so any count that two of them shared would warn the careful ones too.
  const lists = {
    careful: [...times(2, reread), 'Done.'],
    repeating: [...times(3, reread), 'Done.'],
    runaway: [RUNAWAY, reread, 'Done.'],
  }
  const crowd = [...times(120, 'careful'), ...times(70, 'repeating'), ...times(10, 'runaway')]
  const script = byPrompt(lists)
  let allHaveAsked
  const gate = new Promise((resolve) => (allHaveAsked = resolve))
  const together = (request, index) => {
    if (index === crowd.length - 1) allHaveAsked()
    return gate.then(() => script(request, index))
  }
  const run = await home.drive([{ crowd }], together, { model: { unitsPerSecond: 2000 }, timeoutMs: 600_000 })

  assert.deepEqual(endings(run), times(200, 'completed'))
  const lastRequests = new Map(run.requests.map((request) => [request.session, request]))
  assert.equal(lastRequests.size, 200)
  const journal = home.journal()
  for (const [session, request] of lastRequests) {
    const expected = { careful: [], repeating: ['repeated-call'], runaway: ['runaway-stream'] }[
      textsOf(request, 'user')[0]
    ]
    assert.deepEqual(
      journal.filter((entry) => entry.session === session).map(({ kind }) => kind),
      expected,
    )
    assert.equal(notices(request).length, expected.length)
  }
})
