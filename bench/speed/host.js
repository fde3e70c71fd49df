/** A healthy turn on a real DSH release, with the plugin and without. */
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Home, NEWEST, read } from '../../tests/support/index.js'
import { median } from '../lib/median.js'
import { printTable } from '../lib/table.js'
import { filler } from './timing.js'

const ROUNDS = 7
const FILES = ['a.txt', 'b.txt', 'c.txt', 'd.txt', 'e.txt']

const SCRIPT = [
  ...FILES.map((file, at) => ({
    reasoning: filler(4000, at + 1),
    calls: [read(file)],
  })),
  filler(2000, 99),
]

/** @param {Home} home */
async function timeTurn(home) {
  const start = performance.now()
  const { status, stderr } = await home.run('Read the files.', SCRIPT, {
    unpacked: false,
    model: { unitsPerSecond: Infinity },
  })
  if (status !== 0) throw new Error(`The turn failed:\n${stderr}`)
  return Math.round(performance.now() - start)
}

export async function host() {
  const homes = [await Home.create({ guarded: false }), await Home.create()]
  try {
    /** @type {number[][]} */
    const times = [[], []]
    for (const home of homes) {
      for (const [at, file] of FILES.entries())
        await writeFile(join(home.workspace, file), filler(4000, at + 10))
      await timeTurn(home)
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, home] of homes.entries()) times[at].push(await timeTurn(home))
    }
    printTable(
      `A healthy turn on DSH ${NEWEST} (start-up, 22,000 units streamed, 5 calls), in ms over ${ROUNDS} runs`,
      ['plugin', 'fastest', 'median', 'slowest'],
      times.map((runs, at) => [['without', 'with'][at], Math.min(...runs), median(runs), Math.max(...runs)]),
    )
  } finally {
    await Promise.all(homes.map((home) => home.remove()))
  }
}
