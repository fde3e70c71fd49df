/** The density formula in the addon, beside plain JavaScript. */
import { plainDensity } from '../lib/plain-density.js'
import { addon } from '../lib/plugin.js'
import { printTable } from '../lib/table.js'
import { bestOf, rounded } from './timing.js'

const UNITS = 100_000
const WINDOW = 12

/** @param {import('../lib/corpus.js').Corpus} corpus */
export function density({ texts }) {
  const results = Object.entries({ English: 'en', Chinese: 'zh' }).map(([name, code]) => {
    const healthy = texts.filter(({ label, lang }) => label === 'healthy' && lang === code)
    const text = healthy
      .map((row) => row.text)
      .join('\n')
      .slice(0, UNITS)
    if (text.length < UNITS) throw new Error(`The corpus has too little healthy ${name}.`)
    const tasks = [() => addon.density(text, WINDOW), () => plainDensity(text, WINDOW)]
    if (tasks[0]() !== tasks[1]()) throw new Error(`The two densities of the ${name} text differ.`)
    const [ours, plain] = bestOf(300, tasks)
    return { name, ours, plain }
  })
  printTable(
    `Density of ${UNITS} units, in µs`,
    ['text', 'dsh-unloop', 'JavaScript', 'ratio'],
    results.map(({ name, ours, plain }) => [name, ...[ours * 1000, plain * 1000, plain / ours].map(rounded)]),
  )
  return { densityVsJs: rounded(Math.min(...results.map(({ ours, plain }) => plain / ours))) }
}
