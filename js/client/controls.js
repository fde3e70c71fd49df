/** The control for each type of key. */
import { createElement as h, useId } from 'react'
import { labelOf } from './labels.js'
import { toText } from './typed.js'

/**
 * @typedef {object} ControlProps
 * @property {import('../schema-types.js').Property} property
 * @property {unknown} value
 * @property {string | undefined} text What was typed for a value that is not saved.
 * @property {(value: unknown) => void} onChoose
 * @property {(text: string) => void} onType
 * @property {() => void} onEnter
 * @property {import('react').AriaAttributes} aria
 * @property {import('./types.js').Translate} t
 */

/** @param {ControlProps} props */
export function Control(props) {
  const { property } = props
  return h(property.enum ? Choices : property.type === 'boolean' ? Switch : TextBox, props)
}

/** @param {ControlProps} props */
function Choices({ property, value, onChoose, aria, t }) {
  const name = useId()
  const choices = property.enum?.map((choice) =>
    h(
      'label',
      { key: choice },
      h('input', {
        type: 'radio',
        name,
        value: choice,
        checked: choice === value,
        onChange: () => onChoose(choice),
      }),
      labelOf(property, choice, t),
    ),
  )
  return h('div', { ...aria, role: 'radiogroup', className: 'unloop-choices' }, choices)
}

/** @param {ControlProps} props */
function Switch({ value, onChoose, aria }) {
  const isOn = value === true
  return h('button', {
    ...aria,
    type: 'button',
    role: 'switch',
    className: 'unloop-switch',
    'aria-checked': isOn,
    onClick: () => onChoose(!isOn),
  })
}

/** @param {ControlProps} props */
function TextBox({ property: { type, 'x-group': group }, value, text, onType, onEnter, aria, t }) {
  const box = {
    ...aria,
    className: 'unloop-box',
    spellCheck: false,
    value: text ?? toText(value),
    onChange: (/** @type {{target: {value: string}}} */ { target }) => onType(target.value),
  }
  if (type === 'object') return h('textarea', { ...box, rows: 2, placeholder: t('mapExample') })
  return h('input', {
    ...box,
    placeholder: t(type === 'array' ? 'listExample' : group === 'budgets' ? 'noLimit' : 'unset'),
    inputMode: type === 'array' || type === 'string' ? 'text' : 'decimal',
    onKeyDown: ({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && onEnter(),
  })
}
