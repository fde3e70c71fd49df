/** Between a value and the text in its box. Text that cannot be read goes on as it is, for the addon to refuse. */

/** @typedef {import('../schema-types.js').Property['type']} ValueType */

/**
 * @param {unknown} value
 * @returns {string}
 */
export function toText(value) {
  if (Array.isArray(value)) return value.join(', ')
  if (typeof value !== 'object' || value === null) return String(value ?? '')
  return Object.entries(value)
    .map(([tool, names]) => `${tool}: ${toText(names)}`)
    .join('\n')
}

/**
 * @param {ValueType} type
 * @param {string} typed
 * @returns {unknown} null for an empty number, which resets it
 */
export function fromText(type, typed) {
  // A Chinese input method gives full-width digits and punctuation.
  const text = typed.normalize('NFKC').trim()
  if (type === 'integer' || type === 'number') {
    if (text === '') return null
    return Number.isFinite(Number(text)) ? Number(text) : text
  }
  // Lists and maps may be pasted from YAML or JSON. The addon splits a list's text into names.
  const bare = text.replace(/[[\]{}"'、;]|(?<=^|\s)-(?=\s)/g, ' ').trim()
  if (type === 'array') return bare
  const [stray, ...parts] = bare.split(/([^\s,:]+)\s*:/)
  if (stray) return text
  /** @type {Map<string, string>} */
  const lists = new Map()
  for (let at = 0; at < parts.length; at += 2) {
    lists.set(parts[at], `${lists.get(parts[at]) ?? ''} ${parts[at + 1].trim()}`.trim())
  }
  return Object.fromEntries(lists)
}
