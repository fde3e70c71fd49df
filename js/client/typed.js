/** Between a value and the text in its box. Text that cannot be read goes on as it is, for the addon to refuse. */

/** @typedef {import('../schema-types.js').Property} Property */

/** What YAML or JSON puts around the names of a list. The addon splits the rest at commas and blanks. */
const DECORATION = /[[\]{}"'、;]|(?<=^|\s)-(?=\s)/g
/** An entry of a list, in quotes or up to the next comma. */
const ENTRY = /"(?:[^"\\]|\\.)*"|'[^']*'|[^\s,，、[\]][^,，、]*/g
/** An entry that goes on after its tool, as `bash: make*` does, has to stay as it was typed. */
const COMMAND = /: |=/
/** As in YAML, a colon ends a name only before a blank, so `mcp:github` is one tool. */
const TOOL = /([^\s,]+) *:(?=\s|$)/
/** But `ticket:comment,label` can mean only one thing. */
const TIGHT_LINE = /^([^\s:,]+):(?=[^\s:,]+(?: *, *[^\s:,]+)*$)/

/**
 * @param {unknown} value
 * @returns {string}
 */
export function toText(value) {
  if (Array.isArray(value)) return value.map(quoted).join(', ')
  if (typeof value !== 'object' || value === null) return String(value ?? '')
  return Object.entries(value)
    .flatMap(([tool, names]) => (toText(names) ? [`${tool}: ${toText(names)}`] : []))
    .join('\n')
}

/** @param {string} entry */
const quoted = (entry) => (/[,，、]/.test(entry) ? JSON.stringify(entry) : entry)

/** @param {string} entry */
function unquoted(entry) {
  if (/^(["']).*\1$/.test(entry)) return entry.slice(1, -1).replace(/\\(["\\])/g, '$1')
  return COMMAND.test(entry) ? entry.trim() : entry.normalize('NFKC').replace(DECORATION, ' ').trim()
}

/**
 * @param {Property['type']} type
 * @param {string} typed
 * @returns {unknown} null for an empty number or string
 */
export function fromText(type, typed) {
  if (type === 'string') return typed.trim() || null
  if (type === 'object') return readMap(typed).lists ?? typed
  if (type === 'array') return (typed.match(ENTRY) ?? []).map(unquoted)
  // A Chinese input method gives full-width digits and punctuation.
  const text = typed.normalize('NFKC').trim()
  if (text === '') return null
  if (/^[1-9]\d{0,2}(,\d{3})+$/.test(text)) return Number(text.replaceAll(',', ''))
  return String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text
}

/**
 * What is wrong with the text of a box, as far as the addon could not tell from its value.
 * @param {Property} property
 * @param {string} typed
 * @returns {import('./types.js').Phrase | undefined}
 */
export function flawIn(property, typed) {
  if (property.type === 'object') return readMap(typed).flaw
  const isRequired = (property.default ?? null) !== null
  return isRequired && fromText(property.type, typed) === null ? ['emptyBox'] : undefined
}

/**
 * One tool a line, typed or pasted from YAML or JSON.
 * @param {string} typed
 * @returns {{lists?: Record<string, string>, flaw?: import('./types.js').Phrase}}
 */
function readMap(typed) {
  const lines = typed
    // No blank follows a full-width colon.
    .replace(/：(?![^\s,，]*[:：])/g, ': ')
    .normalize('NFKC')
    // A list in brackets or with dashes goes on over several lines.
    .replace(/\[[^\]]*\]|\n\s*-\s/g, (list) => list.replaceAll('\n', ' '))
    .replace(DECORATION, ' ')
    .split('\n')
    .map((line) => line.trim())
  /** @type {Map<string, string>} */
  const lists = new Map()
  for (const line of lines.filter(Boolean)) {
    const [stray, ...parts] = line.replace(TIGHT_LINE, '$1: ').split(TOOL)
    if (stray) return { flaw: ['unreadableLine', { line }] }
    for (let at = 0; at < parts.length; at += 2) {
      const [tool, names] = [parts[at], parts[at + 1].trim()]
      if (!names) return { flaw: ['unreadableLine', { line }] }
      lists.set(tool, `${lists.get(tool) ?? ''} ${names}`.trim())
    }
  }
  return { lists: Object.fromEntries(lists) }
}
