/** `npm start`: plays three loops on a real DSH release, without the plugin and with it. */
import { Home, NEWEST } from '../tests/support/index.js'
import { installedHome } from '../tests/support/install.js'
import { executable } from '../tests/support/releases.js'
import { heading, paragraph, quote, table } from './demo/print.js'
import { SCENES } from './demo/scenes.js'

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)

/** @param {import('../tests/support/protocols.js').Message} message */
const size = ({ text, reasoning = '', calls = [] }) =>
  text.length + reasoning.length + sum(calls.map((call) => call.arguments.length))

/**
 * @param {import('./demo/scenes.js').Scene} scene
 * @param {boolean} guarded
 */
async function play(scene, guarded) {
  const home = await Home.create({ guarded })
  try {
    scene.prepare?.(home)
    const run = await home.run(scene.task, scene.script, { unpacked: false })
    if (run.requests.length === 0) throw new Error(`DSH did not reach the scripted model:\n${run.stderr}`)
    /** @type {Record<string, string | number>} */
    const facts = {
      'characters streamed': sum(run.requests.map(({ streamed }) => streamed)),
      'characters sent to the model': sum(run.requests.flatMap(({ messages }) => messages.map(size))),
      requests: run.requests.length,
      ...scene.facts(run, home),
      'exit status': run.status ?? 'killed',
    }
    return { run, facts }
  } finally {
    await home.remove()
  }
}

console.log(`\nFetching DeepSeek Harness ${NEWEST} into .cache (first run only)`)
await executable(NEWEST)
console.log('Packing dsh-unloop and installing it into a scratch profile with "dsh plugin add"\n')
await installedHome(NEWEST, 'headless')
paragraph(
  'The host is real. The model is a script on 127.0.0.1, so no API key is needed and nothing is spent.',
)

for (const [index, scene] of SCENES.entries()) {
  heading(`${index + 1}. ${scene.title}`)
  paragraph(scene.story)
  const [unguarded, guarded] = await Promise.all([play(scene, false), play(scene, true)])
  const rows = Object.keys(guarded.facts).map((label) => [
    label,
    unguarded.facts[label],
    guarded.facts[label],
  ])
  table([['', 'DSH alone', 'with dsh-unloop'], ...rows])
  for (const [caption, text] of Object.entries(scene.quotes(guarded.run))) {
    if (!text || guarded.run.status !== scene.status) {
      throw new Error(
        `the plugin did not act as it should. DSH ended with:\n${guarded.run.stderr.slice(-2000)}`,
      )
    }
    quote(caption, text)
  }
}

paragraph('README.md shows how to guard your own profile.')
