/** What the person has to know about the settings as a whole: on the page, and above the message box in Chat. */
import { createElement as h, Fragment, useSyncExternalStore } from 'react'
import { focusControl } from './field.js'
import { labelOf, wordsFor } from './labels.js'
import { isSame } from './saved.js'

/** @param {import('react').ReactNode[]} content */
export const note = (...content) => h('div', { className: 'unloop-note', role: 'status' }, ...content)

/** @type {(text: string, onClick: import('react').MouseEventHandler) => import('react').ReactNode} */
export const link = (text, onClick) =>
  h('button', { type: 'button', className: 'unloop-link', onClick }, text)

/** @param {string[]} items */
const list = (items) => h('ul', null, ...items.map((item) => h('li', null, item)))

/** @param {import('./saved.js').Saved} saved */
const mistakes = ({ problems, ignored }) => [...problems.map(({ message }) => message), ...ignored]

/** @param {import('./page.js').FormProps} props */
export function Notes({ store, saved, t }) {
  const { schema, values, own, inForce, problems, isModeOverridden, obstacle } = saved
  const differences = Object.entries(schema.properties)
    .filter(([key]) => !isSame(values[key], inForce[key]) && !(key === 'mode' && isModeOverridden))
    .map(([key, property]) =>
      t('keyValue', { title: wordsFor(property, t).title, value: labelOf(property, inForce[key], t) }),
    )
  // An unknown key has no field, so this is the way to drop it, and the place to hear what became of that.
  const wrong = problems.flatMap(({ key }) => (key && key in own ? [key] : []))
  const drafts = wrong.flatMap((key) => store.getState().drafts[key] ?? [])
  const reason = drafts.find((draft) => draft.value === undefined && draft.text === undefined)?.reason
  const isAsking = reason?.[0] === 'losesComments'
  /** @type {import('react').MouseEventHandler} */
  const remove = ({ currentTarget }) => {
    focusControl(currentTarget.closest('fieldset'))
    for (const key of wrong)
      void (isAsking && store.getState().drafts[key] ? store.insist(key) : store.choose(key, undefined))
  }
  return h(
    Fragment,
    null,
    obstacle ? note(t(obstacle)) : h('p', null, t('intro')),
    mistakes(saved).length > 0 &&
      note(
        t('wrong'),
        list(mistakes(saved)),
        differences.length > 0 && h(Fragment, null, t('inForce'), list(differences)),
        reason && h('p', { className: 'unloop-problem', role: 'alert' }, t(...reason)),
        wrong.length > 0 && link(t(isAsking ? 'saveAnyway' : 'removeWrong'), remove),
      ),
    isModeOverridden && note(t('modeOverridden', { mode: labelOf(schema.properties.mode, inForce.mode, t) })),
  )
}

/**
 * Whoever has closed the page, or never opened it, must not take a setting for one that is in force.
 * @param {import('./page.js').PageProps} props
 */
export function ChatWarning({ store, t }) {
  const { saved, drafts } = useSyncExternalStore(store.subscribe, store.getState)
  if (!saved) return null
  const unsaved = Object.entries(drafts).flatMap(([key, { status, reason }]) => {
    const property = saved.schema.properties[key]
    if (!reason || !property) return []
    // The addon's reasons name their setting.
    return status === 'refused'
      ? t(...reason)
      : t('keyValue', { title: wordsFor(property, t).title, value: t(...reason) })
  })
  const items = [...unsaved, ...mistakes(saved)]
  return items.length > 0 && h('div', { className: 'unloop-warning' }, note(t('warning'), list(items)))
}
