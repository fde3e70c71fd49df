/** The settings page. All that it says about a key comes from the addon's schema. */
import { createElement as h, useMemo, useSyncExternalStore } from 'react'
import { Field } from './field.js'
import { SettingsStore } from './store.js'

/**
 * @typedef {import('./types.js').Translate} Translate
 * @typedef {{store: SettingsStore, saved: import('./store.js').Saved, t: Translate}} FormProps
 */

/** @param {{remote: import('./types.js').Remote, view?: string, t: Translate}} props */
export function SettingsPage({ remote, view, t }) {
  const language = t('language')
  const store = useMemo(() => new SettingsStore(remote, language), [remote, language])
  const { trouble, saved } = useSyncExternalStore(store.subscribe, store.getState)
  return h(
    'div',
    { className: 'unloop-page' },
    // The plugin's own page, which passes a `view`, already has a heading.
    !view && h('h2', null, t('title')),
    trouble && h('div', { className: 'unloop-note', role: 'status' }, t(trouble)),
    saved && !trouble && h(Form, { store, saved, t }),
  )
}

/** @param {FormProps} props */
function Form({ store, saved, t }) {
  const { schema, values, fallbacks, own, problems, writable } = saved
  const { drafts, refusals } = store.getState()
  const isChanged = (/** @type {string} */ key) => key in own || key in drafts
  const keys = Object.keys(schema.properties).filter(
    (key) => !schema.properties[key].deprecated || key in own,
  )

  /** @param {string} key */
  const field = (key) =>
    h(Field, {
      key,
      name: key,
      property: schema.properties[key],
      value: key in drafts ? (drafts[key] ?? fallbacks[key]) : values[key],
      isChanged: isChanged(key),
      problem: refusals[key]
        ? t('notSaved', { reason: refusals[key] })
        : problems.find((problem) => problem.key === key)?.message,
      onChange: (value) => store.change({ [key]: value }),
      t,
    })

  const groups = Object.entries(schema['x-groups']).map(([group, titles]) => {
    const members = keys.filter((key) => schema.properties[key]['x-group'] === group)
    const count = members.filter((key) => key in own).length
    const title = t('language') === 'zh' ? titles.zh : titles.en
    return h(
      'details',
      { key: group, className: 'unloop-group' },
      h('summary', null, title, count > 0 && h('small', null, t('changed', { count }))),
      members.map(field),
    )
  })

  return h(
    'fieldset',
    { disabled: !writable },
    h('p', null, t(writable ? 'intro' : 'readOnly')),
    problems.length > 0 && h(WrongSettings, { store, saved, t }),
    keys.filter((key) => schema.properties[key]['x-main']).map(field),
    groups,
  )
}

/**
 * For a file that was edited by hand. An unknown key has no field, so this is the way to drop it.
 * @param {FormProps} props
 */
function WrongSettings({ store, saved: { problems, own }, t }) {
  const resets = problems.flatMap(({ key }) => (key && key in own ? [[key, null]] : []))
  const remove = () => store.change(Object.fromEntries(resets))
  return h(
    'div',
    { className: 'unloop-note', role: 'status' },
    t('wrong'),
    h(
      'ul',
      null,
      problems.map(({ message }) => h('li', { key: message }, message)),
    ),
    resets.length > 0 &&
      h('button', { type: 'button', className: 'unloop-link', onClick: remove }, t('removeWrong')),
  )
}
