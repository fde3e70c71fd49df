/** Results as Markdown tables, ready for docs/benchmarks.md. */

/**
 * @param {string} title
 * @param {string[]} header
 * @param {(string | number)[][]} rows
 */
export function printTable(title, header, rows) {
  const cells = [header, ...rows].map((row) => row.map(String))
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column].length)))
  const lines = [cells[0], widths.map((width) => '-'.repeat(width)), ...cells.slice(1)]
  const format = (/** @type {string[]} */ row) => row.map((cell, column) => cell.padEnd(widths[column]))
  console.log(`\n${title}\n\n${lines.map((row) => `| ${format(row).join(' | ')} |`).join('\n')}`)
}

/** @param {number[]} values The upper one of two middle values. */
export const median = (values) => values.toSorted((a, b) => (a === b ? 0 : a - b))[values.length >> 1]
