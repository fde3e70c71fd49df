/** One key of the config: its label, its control, and beneath them its explanation or what became of a change. */
import { createElement as h, useEffect, useId, useRef } from 'react'
import { Control } from './controls.js'
import { labelOf, wordsFor } from './labels.js'

/** @param {import('./page.js').FormProps & {name: string}} props */
export function Field({ name, store, saved, t }) {
  const id = useId()
  const field = useRef(/** @type {HTMLDivElement | null} */ (null))
  const property = saved.schema.properties[name]
  const { title, description } = wordsFor(property, t)
  const { drafts, removed } = store.getState()
  /** @type {import('./store.js').Draft | undefined} */
  const draft = drafts[name]
  const known = [...saved.problems, ...saved.unmatched].filter(({ key }) => key === name)
  const problem = draft ? draft.reason && t(...draft.reason) : known.map(({ message }) => message).join(' ')
  const outcome = problem || (name in removed && t('removed', { value: labelOf(property, removed[name], t) }))
  // A choice that was not saved is not shown as made. Typed text stays, to be corrected.
  const isShown = draft?.status === 'saving' || draft?.status === 'refused'
  const value = !isShown
    ? saved.values[name]
    : draft.value === undefined
      ? saved.fallbacks[name]
      : draft.value

  const commit = () => void store.commit(name)
  // Escape closes the host's dialog, and a box that is removed gets no blur event.
  useEffect(() => () => void store.commit(name), [store, name])

  /**
   * A button never takes the focus from the box, which would save what is in it. It goes away once pressed.
   * @param {string} word
   * @param {() => unknown} act
   */
  const button = (word, act) =>
    h(
      'button',
      {
        type: 'button',
        className: 'unloop-link',
        'aria-label': t('buttonFor', { button: t(word), title }),
        onMouseDown: (event) => event.preventDefault(),
        onClick() {
          act()
          focusControl(field.current)
        },
      },
      t(word),
    )

  return h(
    'div',
    {
      ref: field,
      className: 'unloop-field',
      'data-key': name,
      'data-type': property.type,
      onBlur: ({ relatedTarget }) => field.current?.contains(relatedTarget) || commit(),
    },
    h(
      'div',
      { className: 'unloop-title' },
      // The key is for whoever goes on to edit the file.
      h('span', { title: name }, title),
      name in saved.own && button('reset', () => store.choose(name, undefined)),
      draft?.reason && button('discard', () => store.discard(name)),
      draft?.status === 'failed' && button('retry', () => store.insist(name)),
      draft?.status === 'asking' && button('saveAnyway', () => store.insist(name)),
      name in removed && !draft && button('undo', () => store.choose(name, removed[name])),
      h('small', { 'aria-live': 'polite' }, draft?.status === 'saving' && t('saving')),
    ),
    h(Control, {
      property,
      value,
      text: draft?.text,
      onChoose: (value) => store.choose(name, value),
      onType: (text) => store.type(name, text),
      onEnter: commit,
      aria: {
        'aria-label': title,
        'aria-describedby': id,
        'aria-invalid': Boolean(problem),
        'aria-busy': draft?.status === 'saving',
      },
      t,
    }),
    h(
      'div',
      { id, className: 'unloop-about' },
      h('p', null, description),
      outcome &&
        h('p', problem ? { role: 'alert', className: 'unloop-problem' } : { role: 'status' }, outcome),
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
