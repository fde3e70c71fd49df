import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { assertCompleted } from '../support/checks.js'
import { calling, CHECKOUT, SAMPLE_HOSTS, read, times } from '../support/index.js'
import { RUNAWAY } from '../support/loops.js'
import { homeFor } from '../support/scratch.js'
import { incidents, notices } from '../support/seen.js'

async function assertGuards(home, options) {
  const run = await home.run(
    'Fix the parser',
    [RUNAWAY, ...times(3, calling(read('notes.txt'))), 'Done.'],
    options,
  )
  assertCompleted(run)
  assert.equal(notices(run.requests.at(-1)).length, 2)
  assert.deepEqual(incidents(home), ['runaway-stream cut', 'repeated-call notice'])
  assert.doesNotMatch(run.stderr, /dsh-unloop(?!\] acted in )/)
}

/** The host's own copy cannot be taken away, so the installed plugin is made to ask for one that is not there. */
function loseSchemastery(home) {
  const file = join(home.pluginPath, 'js', 'config.js')
  const source = readFileSync(file, 'utf8')
  assert.ok(source.includes("'@deepseek-ai/schemastery'"))
  writeFileSync(file, source.replace("'@deepseek-ai/schemastery'", "'@deepseek-ai/schemastery-absent'"))
}

const config = { callWarnCount: 3 }
const files = ['notes.txt']

for (const host of SAMPLE_HOSTS) {
  describe(`the core alone on DSH ${host}`, () => {
    it('guards without schemastery and the settings and commands services', async (t) => {
      const home = await homeFor(t, { host, config, files })
      loseSchemastery(home)
      const rows = ['settings', 'commands', 'command-feedback', 'command-goal', 'command-compact']
      await assertGuards(home, { patch: rows.map((id) => ({ id, disabled: true })) })
    })

    it('guards from a linked checkout', async (t) => {
      const home = await homeFor(t, { host, guarded: false, files })
      const added = await home.plugin(['add', `link:${CHECKOUT}`])
      assert.equal(added.status, 0, added.stderr)
      await home.configure(config)
      await assertGuards(home)
    })
  })
}
