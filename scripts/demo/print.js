/** Lays the demo out for a terminal. */
import { markdownTable } from 'markdown-table'
import wrap from 'wrap-ansi'

const WIDTH = 96

/**
 * @param {string} text
 * @param {string} [margin]
 */
export function paragraph(text, margin = '') {
  const lines = wrap(text, WIDTH - margin.length).split('\n')
  console.log(`${lines.map((line) => margin + line).join('\n')}\n`)
}

/** @param {string} title */
export function heading(title) {
  console.log(`${title}\n${'─'.repeat(title.length)}`)
}

/**
 * @param {string} caption
 * @param {string} text
 */
export function quote(caption, text) {
  console.log(`${caption}:`)
  paragraph(text, '  │ ')
}

/** @param {(string | number)[][]} rows Each a label and its values. */
export function table(rows) {
  const cells = rows.map((row) => row.map((cell) => cell.toLocaleString('en')))
  console.log(`${markdownTable(cells, { align: ['l', 'r', 'r'] })}\n`)
}
