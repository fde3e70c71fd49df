/** Results as Markdown tables, ready for docs/benchmarks.md. */
import { markdownTable } from 'markdown-table'

/**
 * @param {string} title
 * @param {string[]} header
 * @param {(string | number)[][]} rows
 */
export function printTable(title, header, rows) {
  console.log(`\n${title}\n\n${markdownTable([header, ...rows].map((row) => row.map(String)))}`)
}
