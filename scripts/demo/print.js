/** Lays the demo out for a terminal. */
const WIDTH = 96

/** @param {string} text Chinese characters and punctuation take two columns. */
const columns = (text) => text.replaceAll(/[\u3000-\u9fff]/g, '..').length

/**
 * @param {string} line
 * @param {number} width
 */
function wrap(line, width) {
  const [first, ...words] = line.split(' ')
  const lines = [first]
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`
    if (columns(longer) <= width) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines
}

/**
 * @param {string} text
 * @param {string} [margin]
 */
export function paragraph(text, margin = '') {
  const lines = text.split('\n').flatMap((line) => wrap(line, WIDTH - margin.length))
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
  for (const [label, ...values] of rows) {
    const cells = values.map((value) => value.toLocaleString('en').padStart(20))
    console.log(`  ${String(label).padEnd(30)}${cells.join('')}`)
  }
  console.log()
}
