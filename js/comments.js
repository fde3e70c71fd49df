/** The comments that the host deletes from its file when it saves a change from the settings page. */

/** @typedef {import('./client/types.js').Edit} Edit */

const COMMENT = /(?<=^|\s)#.*\S/gm

/**
 * DSH 0.2 writes the row's whole config anew, and deletes the row along with its last key.
 * @param {string} patch The text of cordis.patch.yml.
 * @param {boolean} isEmptied
 */
export function lostFromRow(patch, isEmptied) {
  const rows = patch.split(/^(?=-\s)/m)
  const at = rows.findLastIndex((row) => /\bid["']?\s*:\s*["']?unloop(?![\w-])/.test(row))
  if (at < 0) return []
  // Comments at the margin after a row belong to the next.
  const MARGIN = /(?:^(?:#.*)?\r?\n?)*(?![^])/m
  const row = rows[at].replace(MARGIN, '')
  const above = rows[at - 1]?.match(MARGIN)?.[0] ?? ''
  return (isEmptied ? above + row : row.slice(Math.max(0, row.search(/\bconfig\b/)))).match(COMMENT) ?? []
}

/**
 * DSH 0.1.5 touches only the keys that change, and keeps the comments of a number, word or switch that it overwrites.
 * @param {string} settings The text of settings.yaml.
 * @param {Edit[]} edits
 */
export function lostFromSection(settings, edits) {
  const section =
    settings.replaceAll('\r', '').match(/^["']?unloop["']?\s*:.*((?:\n(?:[ #].*)?)*)/m)?.[1] ?? ''
  const margin = section.match(/^ +(?=[^\s#])/m)?.[0] ?? ''
  // The comments above a key, its name, and the lines of its value.
  const ENTRY = new RegExp(
    `((?:\n(?:${margin}#.*)?)*)\n${margin}["']?([^\\s"':#-]+)(.*(?:\n+${margin}[ -].*)*)`,
    'g',
  )
  return [...section.matchAll(ENTRY)].flatMap(([, above, key, rest]) => {
    const edit = edits.find(({ path }) => path[0] === key)
    const lost = edit?.op === 'unset' ? `${above}\n${rest}` : edit?.value instanceof Object ? rest : ''
    return lost.match(COMMENT) ?? []
  })
}
