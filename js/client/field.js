/** One key of the config: its explanation, its control, and what became of the last change to it. */
import { createElement as h, useId, useRef } from 'react'
import { Control } from './controls.js'
import { wordsFor } from './labels.js'

/**
 * @typedef {object} FieldProps
 * @property {string} name
 * @property {import('./store.js').SettingsStore} store
 * @property {import('./saved.js').Saved} saved
 * @property {import('./types.js').Translate} t
 */

/** @param {FieldProps} props */
export function Field({ name, store, saved, t }) {
  const id = useId()
  const field = useRef(/** @type {HTMLDivElement | null} */ (null))
  const property = saved.schema.properties[name]
  const { title, description } = wordsFor(property, t)
  const { drafts, cleared } = store.getState()
  /** @type {import('./store.js').Draft | undefined} */
  const draft = drafts[name]
  const problem = draft
    ? draft.reason && t(...draft.reason)
    : saved.problems.find(({ key }) => key === name)?.message
  // A choice that was not saved is not shown as made. Typed text stays, to be corrected.
  const isShown = draft && draft.status !== 'failed'
  const value = !isShown
    ? saved.values[name]
    : draft.value === undefined
      ? saved.fallbacks[name]
      : draft.value

  /**
   * Each of these buttons goes away when it is pressed, so it hands the focus to the control.
   * @param {string} word
   * @param {() => unknown} act
   */
  const button = (word, act) => {
    const onClick = () => {
      focusControl(field.current)
      act()
    }
    const label = t('buttonFor', { button: t(word), title })
    return h('button', { type: 'button', className: 'unloop-link', 'aria-label': label, onClick }, t(word))
  }

  return h(
    'div',
    { ref: field, className: 'unloop-field', 'data-key': name, 'data-type': property.type },
    h(
      'div',
      { className: 'unloop-about' },
      h(
        'div',
        { className: 'unloop-title' },
        title,
        // Explanations and refusals call the finer settings by their keys.
        !property['x-main'] && h('code', null, name),
        (name in saved.own || draft) && button('reset', () => store.reset(name)),
        h('small', { 'aria-live': 'polite' }, draft?.status === 'saving' && t('saving')),
      ),
      h('p', { id: `${id}-hint` }, description),
    ),
    h(Control, {
      property,
      value,
      text: draft?.text,
      onChoose: (value) => store.choose(name, value),
      onType: (text) => store.type(name, text),
      aria: {
        'aria-label': title,
        'aria-describedby': `${id}-hint ${id}-problem`,
        'aria-invalid': Boolean(problem),
        'aria-busy': draft?.status === 'saving',
      },
      t,
    }),
    problem &&
      h(
        'p',
        { className: 'unloop-outcome unloop-problem' },
        h('span', { id: `${id}-problem`, role: 'alert' }, problem),
        draft?.status === 'failed' && button('retry', () => store.retry(name)),
        draft && button('discard', () => store.discard(name)),
      ),
    name in cleared &&
      h(
        'p',
        { className: 'unloop-outcome' },
        h('span', { role: 'status' }, t('cleared', { value: cleared[name] })),
        button('undo', () => store.type(name, cleared[name])),
      ),
  )
}

/** @param {HTMLElement | null | undefined} within */
export function focusControl(within) {
  /** @type {HTMLElement | null | undefined} */
  const control =
    within?.querySelector('input:checked, .unloop-box, .unloop-switch') ?? within?.querySelector('input')
  control?.focus()
}
