/** The names of keys and values in the page's language. */
import { toText } from './typed.js'

/**
 * @typedef {import('../schema-types.js').Property} Property
 * @typedef {import('./types.js').Translate} Translate
 */

/** @param {Translate} t */
export const languageOf = (t) => (t('language') === 'zh' ? 'zh' : 'en')

/**
 * @param {Property} property
 * @param {Translate} t
 */
export function wordsFor(property, t) {
  const [title, description] =
    languageOf(t) === 'zh' ? property['x-zh'] : [property.title, property.description]
  return { title, description }
}

/**
 * @param {Property} property
 * @param {unknown} value
 * @param {Translate} t
 */
export function labelOf(property, value, t) {
  if (typeof value === 'boolean') return t(value ? 'on' : 'off')
  const label = property['x-labels']?.[languageOf(t)][property.enum?.indexOf(String(value)) ?? -1]
  return label ?? (toText(value) || t('unset'))
}
