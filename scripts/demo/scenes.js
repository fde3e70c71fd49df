/** The loops of the demo. In each, the same scripted model meets a host without the plugin and a host with it. */
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { calling, shell, write } from '../../tests/support/index.js'
import { notices, textsOf } from '../../tests/support/seen.js'

/**
 * @typedef {import('../../tests/support/home.js').Home} Home
 * @typedef {Awaited<ReturnType<Home['run']>>} Run
 *
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} story
 * @property {string} task
 * @property {(home: Home) => void} [prepare]
 * @property {import('../../tests/support/model.js').Script} script
 * @property {(run: Run, home: Home) => Record<string, string | number>} facts Rows of the table, besides the common ones.
 * @property {(run: Run) => Record<string, string | undefined>} quotes What the plugin said, by caption.
 * @property {number} status The exit status with the plugin.
 */

const REPLY_LIMIT = 200_000
const CALL_LIMIT = 100
const FAILURE = '1 failed: totals'
/** The start of the loop comes slowly enough for the host to keep up, so that the count at the cut is a fair one. */
const SLOW_START = 5000

function* runawayReasoning() {
  const phrase = '好。写。执行。\n'
  yield 'The user wants greet.js. It only has to print a greeting, so one console.log will do.\n'
  for (let sent = 0; sent < REPLY_LIMIT; sent += phrase.length) {
    yield phrase
    if (sent < SLOW_START) yield { pauseMs: 8 }
  }
}

/** @type {Scene} */
const runawayReply = {
  title: 'A reply that never ends',
  story:
    'The model starts well, then repeats 好。写。执行。 ("OK. Write. Run.") in its reasoning and never makes a call. ' +
    `The script runs out of tokens after ${REPLY_LIMIT.toLocaleString('en')} characters. Told of its loop, it does the job.`,
  task: 'Write greet.js',
  script(request) {
    if (notices(request).length === 0) return { reasoning: runawayReasoning(), outOfTokens: true }
    if (textsOf(request, 'tool').length === 0) return calling(write('greet.js', "console.log('Hello')\n"))
    return 'I wrote greet.js.'
  },
  facts: ({ requests }, home) => ({
    'first reply': requests[0].closedByClient ? 'cut' : 'ran to the limit',
    'greet.js written': existsSync(join(home.workspace, 'greet.js')) ? 'yes' : 'no',
  }),
  quotes: ({ requests, stdout }) => ({
    'The model read, in place of its loop': requests.flatMap(notices)[0],
    'DSH printed': stdout.trim(),
  }),
  status: 0,
}

const CHECK = calling(shell('node check.js'))

/** @param {Home} home */
const prepareCheck = (home) =>
  writeFileSync(join(home.workspace, 'check.js'), `console.log('${FAILURE}'); process.exit(1)\n`)

/** @param {import('../../tests/support/model.js').Request} request */
const failuresInView = (request) => textsOf(request, 'tool').filter((text) => text.startsWith(FAILURE)).length

/** @type {Scene} */
const foldedLoop = {
  title: 'A loop that feeds itself',
  story:
    'The model runs a failing check again and again. As real models do, it copies what it sees, and no warning ' +
    `helps while the repeats are in view. Once they are gone, it fixes the bug. The script gives up after ${CALL_LIMIT} calls.`,
  task: 'Make the check pass',
  prepare: prepareCheck,
  script(request, index) {
    if (request.messages.some(({ calls }) => calls?.[0]?.name === 'write')) return 'I fixed the totals.'
    if (index > 1 && failuresInView(request) === 1)
      return calling(write('totals.js', 'export const total = 0\n'))
    return index < CALL_LIMIT ? CHECK : 'It still fails.'
  },
  facts: ({ requests }, home) => ({
    'failures in view at the end': failuresInView(requests[requests.length - 1]),
    'bug fixed': existsSync(join(home.workspace, 'totals.js')) ? 'yes' : 'no',
  }),
  quotes: ({ requests, stdout }) => ({
    'The model ignored': requests.flatMap(notices)[0],
    'Then it read, in place of the repeats': requests.flatMap(notices).at(-1),
    'DSH printed': stdout.trim(),
  }),
  status: 0,
}

/** @type {Scene} */
const stoppedLoop = {
  title: 'A loop that nothing mends',
  story: 'The same loop, with a model that goes on whatever it sees. The plugin has no config.',
  task: 'Make the check pass',
  prepare: prepareCheck,
  script: (_request, index) => (index < CALL_LIMIT ? CHECK : 'It still fails.'),
  facts: ({ stderr }) => ({ 'ended by': stderr.includes('LOOP_DETECTED') ? 'the plugin' : 'the script' }),
  quotes: ({ stderr }) => ({ 'DSH printed': stderr.match(/^dsh: LOOP_DETECTED.*/m)?.[0] }),
  status: 1,
}

export const SCENES = [runawayReply, foldedLoop, stoppedLoop]
