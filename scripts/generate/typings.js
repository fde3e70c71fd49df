/** The TypeScript type of a `config` block. */
import { compile } from 'json-schema-to-typescript'

/**
 * A title would become a type of its own. Null means the default.
 * @param {import('../../js/schema-types.js').Property} property
 */
function field({ title: _title, description, ...property }) {
  const fallback = 'default' in property ? `\n@default ${JSON.stringify(property.default)}` : ''
  return { description: description + fallback, anyOf: [property, { type: 'null' }] }
}

/**
 * @param {import('../../js/schema-types.js').ConfigSchema} schema
 * @param {string} bannerComment
 * @param {import('prettier').Options} style
 */
export function typings({ description, properties }, bannerComment, style) {
  const fields = Object.entries(properties).map(([key, property]) => [key, field(property)])
  const block = { description, properties: Object.fromEntries(fields), additionalProperties: false }
  return compile(block, 'Config', { bannerComment, style })
}
