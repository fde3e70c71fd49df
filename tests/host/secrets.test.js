import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { cli } from '../cli/support/run.js'
import { assertStopped } from '../support/checks.js'
import { calling, endless, shell, testPlugin, times } from '../support/index.js'
import { homeFor } from '../support/scratch.js'
import { notices } from '../support/seen.js'

/** Made up. No piece of it may be seen outside the session. */
const KEY = 'sk-7e7e7e7e7e7e7e7e7e7e7e7e7e7e7e7e'
const PIECE = /.{0,80}(7e7e7e|e7e7e7).{0,40}/

it('a key stays in the session: no log, journal, event or report quotes it', async (t) => {
  const home = await homeFor(t, { config: { debug: true } })
  const [events, log, page] = ['events.jsonl', 'host.log', 'report.html'].map((name) => join(home.root, name))
  const script = [
    { text: endless(`Set ${KEY} again. `, { intro: `The task gave me API_KEY=${KEY} for the service.\n` }) },
    ...times(40, calling(shell(`API_KEY=${KEY} node -p process.env.API_KEY; exit 1`))),
  ]
  const run = await home.run(`${KEY} is my key: mend the build`, script, {
    patch: [testPlugin('listener', { events }), testPlugin('log-copy', { file: log })],
  })
  assertStopped(run)
  assert.ok(notices(run.requests[1])[0].includes(`API_KEY=${KEY} for the service`))

  const journals = ['incidents', 'outcomes'].map((name) => join(home.path, 'unloop', `${name}.jsonl`))
  const seen = { stderr: run.stderr }
  for (const file of [events, log, ...journals]) seen[file] = readFileSync(file, 'utf8')
  // As an earlier release wrote them.
  for (const file of journals) writeFileSync(file, seen[file].replaceAll('***', KEY))
  const commands = ['incidents', 'scan'].flatMap((name) => [[name], [name, '--json'], [name, '--loops']])
  for (const args of [...commands, ['scan', '--explain'], ['scan', '--explain', '--json']]) {
    seen[args.join(' ')] = (await cli(home.path, args)).stdout
  }
  seen.study = (await cli(home.path, ['study', '--html', page])).stdout + readFileSync(page, 'utf8')
  for (const [way, text] of Object.entries(seen)) {
    assert.equal(text.match(PIECE)?.[0], undefined, way)
    assert.ok(text.includes('API_KEY=***'), way)
  }
})
