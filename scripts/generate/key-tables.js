/** The tables of keys in docs/configuration.md. */
import { markdownTable } from 'markdown-table'

/**
 * @typedef {import('../../js/schema-types.js').ConfigSchema} ConfigSchema
 * @typedef {import('../../js/schema-types.js').Property} Property
 */

/** @param {Property} property */
function allowed({ type, enum: choices, minimum, maximum }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ')
  if (type === 'boolean') return '`true`, `false`'
  if (type === 'array') return 'list'
  if (type === 'object') return 'map of lists'
  return maximum === undefined ? `${minimum} or more` : `${minimum} to ${maximum}`
}

/**
 * The page with a table of keys for each group between its markers.
 * @param {string} page
 * @param {ConfigSchema} schema
 */
export function withKeyTables(page, { properties, 'x-groups': groups }) {
  /** @param {[string, Property]} entry */
  const row = ([key, property]) => {
    const fallback =
      'default' in property ? `\`${JSON.stringify(property.default).replaceAll('"', '')}\`` : 'not set'
    return [`\`${key}\``, fallback, allowed(property), property.description.replace(/[*|]/g, '\\$&')]
  }
  /** @param {string} [group] */
  const table = (group) => {
    const rows = Object.entries(properties).filter(([, property]) => property['x-group'] === group)
    return markdownTable([['key', 'default', 'allowed', 'meaning'], ...rows.map(row)], {
      alignDelimiters: false,
    })
  }
  const tables = [table(), ...Object.entries(groups).map(([group, { en }]) => `### ${en}\n\n${table(group)}`)]
  const markers = /<!-- keys -->.*<!-- \/keys -->/s
  if (!markers.test(page)) throw new Error('docs/configuration.md has lost its <!-- keys --> markers.')
  return page.replace(markers, () => `<!-- keys -->\n\n${tables.join('\n\n')}\n\n<!-- /keys -->`)
}
