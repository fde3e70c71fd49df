/** One key of the config: its explanation, its control, and why a value was refused. */
import { createElement as h, useId, useState } from 'react'
import { fromText, toText } from './typed.js'

/**
 * @typedef {object} FieldProps
 * @property {string} name
 * @property {import('../schema-types.js').Property} property
 * @property {unknown} value
 * @property {boolean} isChanged
 * @property {string | undefined} problem
 * @property {(value: unknown) => void} onChange Null resets the key.
 * @property {import('./types.js').Translate} t
 *
 * @typedef {FieldProps & {aria: import('react').AriaAttributes}} ControlProps
 */

/** @param {FieldProps} props */
export function Field(props) {
  const { name, property, isChanged, problem, onChange, t } = props
  const id = useId()
  const [title, description] =
    t('language') === 'zh' ? property['x-zh'] : [property.title, property.description]
  const aria = {
    'aria-label': title,
    'aria-describedby': `${id}-hint ${id}-problem`,
    'aria-invalid': Boolean(problem),
  }
  const control = property.enum ? Choices : property.type === 'boolean' ? Switch : TextBox
  const reset = { type: 'button', className: 'unloop-link', 'aria-label': t('resetKey', { title }) }
  return h(
    'div',
    { className: 'unloop-field', 'data-key': name, 'data-type': property.type },
    h(
      'div',
      { className: 'unloop-about' },
      h(
        'div',
        { className: 'unloop-title' },
        title,
        // Explanations and refusals call the finer settings by their keys.
        !property['x-main'] && h('code', null, name),
        isChanged && h('button', { ...reset, onClick: () => onChange(null) }, t('reset')),
      ),
      h('p', { id: `${id}-hint` }, description),
    ),
    h(control, { ...props, aria }),
    problem && h('p', { id: `${id}-problem`, className: 'unloop-problem', role: 'alert' }, problem),
  )
}

/** @param {ControlProps} props */
function Choices({ property, value, onChange, aria, t }) {
  const name = useId()
  const labels = property['x-labels']?.[t('language') === 'zh' ? 'zh' : 'en']
  const choices = property.enum?.map((choice, index) =>
    h(
      'label',
      { key: choice },
      h('input', { type: 'radio', name, checked: choice === value, onChange: () => onChange(choice) }),
      labels?.[index] ?? choice,
    ),
  )
  return h('div', { ...aria, role: 'radiogroup', className: 'unloop-choices' }, choices)
}

/** @param {ControlProps} props */
function Switch({ value, onChange, aria }) {
  const isOn = value === true
  return h('button', {
    ...aria,
    type: 'button',
    role: 'switch',
    className: 'unloop-switch',
    'aria-checked': isOn,
    onClick: () => onChange(!isOn),
  })
}

/**
 * Saves on leaving the box or on Enter, not on each key: `1` is on the way to `12`.
 * @param {ControlProps} props
 */
function TextBox({ property: { type }, value, onChange, aria, t }) {
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined))
  const commit = () => {
    if (typed !== undefined) onChange(fromText(type, typed))
    setTyped(undefined)
  }
  const box = {
    ...aria,
    className: 'unloop-box',
    spellCheck: false,
    value: typed ?? toText(value),
    onChange: (/** @type {{target: {value: string}}} */ event) => setTyped(event.target.value),
    onBlur: commit,
  }
  if (type === 'object') return h('textarea', { ...box, rows: 2, placeholder: t('mapExample') })
  return h('input', {
    ...box,
    placeholder: t(type === 'array' ? 'listExample' : 'unset'),
    inputMode: type === 'array' ? 'text' : 'decimal',
    onKeyDown: ({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && commit(),
  })
}
