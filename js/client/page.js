/** The settings page. All that it says about a key comes from the addon's schema. */
import { createElement as h, useEffect, useRef, useSyncExternalStore } from 'react'
import { Field } from './field.js'
import { languageOf } from './labels.js'
import { link, note, Notes } from './notes.js'

/**
 * @typedef {{store: import('./store.js').SettingsStore, t: import('./types.js').Translate}} PageProps
 * @typedef {PageProps & {saved: import('./saved.js').Saved}} FormProps
 */

/** @param {PageProps & {view?: string}} props */
export function SettingsPage({ store, view, t }) {
  const { isUnreachable, saved } = useSyncExternalStore(store.subscribe, store.getState)
  return h(
    'div',
    { className: 'unloop-page' },
    // The plugin's own page, which passes a `view`, already has a heading.
    !view && h('h2', null, t('title')),
    isUnreachable
      ? note(t('unreachable'), ' ', link(t('retry'), store.reload))
      : saved && h(Form, { store, saved, t }),
  )
}

/** @param {FormProps} props */
function Form(props) {
  const { store, saved, t } = props
  const { properties, 'x-groups': groups } = saved.schema
  const keysIn = (/** @type {string | undefined} */ group) =>
    Object.keys(properties).filter((key) => properties[key]['x-group'] === group)
  const fields = (/** @type {string | undefined} */ group) =>
    keysIn(group).map((name) => h(Field, { ...props, key: name, name }))
  /** @type {(group: string, remark?: import('react').ReactNode) => import('react').ReactNode} */
  const section = (group, remark) =>
    h('section', { key: group }, h('h3', null, groups[group][languageOf(t)], remark), fields(group))

  const advanced = Object.keys(groups).filter((group) => group !== 'budgets')
  const folded = advanced.flatMap(keysIn)
  const count = folded.filter((key) => key in saved.own).length
  const fold = useRef(/** @type {HTMLDetailsElement | null} */ (null))
  const needsLook = folded.some(
    (key) => store.getState().drafts[key]?.reason || saved.unmatched.some((pattern) => pattern.key === key),
  )
  useEffect(() => {
    if (needsLook && fold.current) fold.current.open = true
  }, [needsLook])

  const isObserving = saved.inForce.mode === 'observe'
  return h(
    'fieldset',
    { disabled: Boolean(saved.obstacle) },
    h(Notes, props),
    fields(undefined),
    section(
      'budgets',
      h('small', { 'data-is-warning': isObserving }, t(isObserving ? 'budgetsIdle' : 'budgetsStop')),
    ),
    h(
      'details',
      { ref: fold },
      h('summary', null, t('advanced'), count > 0 && h('small', null, t('changed', { count }))),
      advanced.map((group) => section(group)),
    ),
  )
}
