/** The tables of keys in docs/configuration.md and its Chinese twin. */
import { markdownTable } from 'markdown-table'

/**
 * @typedef {import('../../js/schema-types.js').ConfigSchema} ConfigSchema
 * @typedef {import('../../js/schema-types.js').Property} Property
 */

const WORDS = {
  en: {
    heading: ['key', 'default', 'allowed', 'meaning'],
    unset: 'not set',
    types: { array: 'list', object: 'map of lists', string: 'text' },
    orMore: 'or more',
    to: 'to',
  },
  zh: {
    heading: ['配置项', '默认值', '取值', '含义'],
    unset: '不设',
    types: { array: '列表', object: '工具名到列表的映射', string: '文本' },
    orMore: '及以上',
    to: '到',
  },
}

/**
 * @param {Property} property
 * @param {{ types: Record<string, string>, orMore: string, to: string }} words
 */
function allowed({ type, enum: choices, minimum, maximum }, { types, orMore, to }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ')
  if (type === 'boolean') return '`true`, `false`'
  return types[type] ?? (maximum === undefined ? `${minimum} ${orMore}` : `${minimum} ${to} ${maximum}`)
}

/**
 * The page with a table of keys for each group between its markers.
 * @param {string} page
 * @param {ConfigSchema} schema
 * @param {keyof typeof WORDS} language
 */
export function withKeyTables(page, { properties, 'x-groups': groups }, language) {
  const words = WORDS[language]
  /** @param {[string, Property]} entry */
  const row = ([key, property]) => {
    const fallback =
      'default' in property ? `\`${JSON.stringify(property.default).replaceAll('"', '')}\`` : words.unset
    const meaning = language === 'zh' ? property['x-zh'][1] : property.description
    return [`\`${key}\``, fallback, allowed(property, words), meaning.replace(/[*|]/g, '\\$&')]
  }
  /** @param {string} [group] */
  const table = (group) => {
    const rows = Object.entries(properties).filter(([, property]) => property['x-group'] === group)
    return markdownTable([words.heading, ...rows.map(row)], { alignDelimiters: false })
  }
  const grouped = Object.entries(groups).map(([group, names]) => `### ${names[language]}\n\n${table(group)}`)
  const markers = /<!-- keys -->.*<!-- \/keys -->/s
  if (!markers.test(page)) throw new Error('A configuration page has lost its <!-- keys --> markers.')
  return page.replace(
    markers,
    () => `<!-- keys -->\n\n${[table(), ...grouped].join('\n\n')}\n\n<!-- /keys -->`,
  )
}
