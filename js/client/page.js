/** The settings page. All that it says about a key comes from the addon's schema. */
import { createElement as h, useEffect, useRef, useSyncExternalStore } from 'react'
import { Field, focusControl } from './field.js'
import { labelOf, languageOf, wordsFor } from './labels.js'
import { isSame } from './saved.js'

/**
 * @typedef {import('./types.js').Translate} Translate
 * @typedef {import('./store.js').SettingsStore} SettingsStore
 * @typedef {{store: SettingsStore, saved: import('./saved.js').Saved, t: Translate}} FormProps
 */

/** @param {import('react').ReactNode[]} content */
const note = (...content) => h('div', { className: 'unloop-note', role: 'status' }, ...content)

/** @param {string[]} items */
const list = (items) => h('ul', null, ...items.map((item) => h('li', null, item)))

/** @param {{store: SettingsStore, view?: string, t: Translate}} props */
export function SettingsPage({ store, view, t }) {
  const { trouble, saved } = useSyncExternalStore(store.subscribe, store.getState)
  return h(
    'div',
    { className: 'unloop-page' },
    // The plugin's own page, which passes a `view`, already has a heading.
    !view && h('h2', null, t('title')),
    trouble &&
      note(
        t(trouble),
        ' ',
        h('button', { type: 'button', className: 'unloop-link', onClick: store.reload }, t('retry')),
      ),
    saved && !trouble && h(Form, { store, saved, t }),
  )
}

/** @param {FormProps} props */
function Form(props) {
  const { saved, t } = props
  const { properties, 'x-groups': groups } = saved.schema
  const keys = Object.keys(properties)
  return h(
    'fieldset',
    { disabled: !saved.writable },
    h('p', null, t(saved.writable ? 'intro' : 'readOnly')),
    saved.problems.length > 0 && h(WrongSettings, props),
    saved.isModeOverridden &&
      note(t('modeOverridden', { mode: labelOf(properties.mode, saved.inForce.mode, t) })),
    h(InForce, props),
    saved.losesComments && note(t('losesComments')),
    keys.filter((key) => properties[key]['x-main']).map((name) => h(Field, { ...props, key: name, name })),
    Object.entries(groups).map(([group, titles]) => {
      const members = keys.filter((key) => properties[key]['x-group'] === group)
      return h(Group, { ...props, key: group, title: titles[languageOf(t)], members })
    }),
  )
}

/** @param {FormProps & {title: string, members: string[]}} props */
function Group({ title, members, ...props }) {
  const { store, saved, t } = props
  const group = useRef(/** @type {HTMLDetailsElement | null} */ (null))
  const count = members.filter((key) => key in saved.own).length
  const hasUnsaved = members.some((key) => store.getState().drafts[key]?.reason)
  useEffect(() => {
    if (hasUnsaved && group.current) group.current.open = true
  }, [hasUnsaved])
  return h(
    'details',
    { ref: group, className: 'unloop-group' },
    h('summary', null, title, count > 0 && h('small', null, t('changed', { count }))),
    members.map((name) => h(Field, { ...props, key: name, name })),
  )
}

/**
 * For a file that was edited by hand. An unknown key has no field, so this is the way to drop it.
 * @param {FormProps} props
 */
function WrongSettings({ store, saved: { problems, own, schema }, t }) {
  const keys = problems.flatMap(({ key }) => (key && key in own ? [key] : []))
  /** @param {import('react').MouseEvent} event */
  const onClick = ({ currentTarget }) => {
    focusControl(currentTarget.closest('fieldset'))
    store.reset(...keys)
  }
  const unknown = keys.filter((key) => !(key in schema.properties))
  const failure = unknown.map((key) => store.getState().drafts[key]?.reason).find(Boolean)
  return note(
    t('wrong'),
    list(problems.map(({ message }) => message)),
    keys.length > 0 && h('button', { type: 'button', className: 'unloop-link', onClick }, t('removeWrong')),
    failure && h('p', { className: 'unloop-problem', role: 'alert' }, t(...failure)),
  )
}

/**
 * Names each key on which the running guard differs from the page.
 * @param {FormProps} props
 */
function InForce({ saved: { schema, values, inForce, isModeOverridden, problems }, t }) {
  const differences = Object.entries(schema.properties)
    .filter(([key]) => !isSame(values[key], inForce[key]) && !(key === 'mode' && isModeOverridden))
    .map(([key, property]) =>
      t('keyValue', { title: wordsFor(property, t).title, value: labelOf(property, inForce[key], t) }),
    )
  if (differences.length === 0) return null
  return note(t('inForce'), list(differences), problems.length === 0 && t('overridden'))
}
