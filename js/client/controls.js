/** The control for each type of key. */
import { createElement as h, useEffect, useId, useRef, useState } from 'react'
import { labelOf } from './labels.js'
import { toText } from './typed.js'

/**
 * @typedef {object} ControlProps
 * @property {import('../schema-types.js').Property} property
 * @property {unknown} value
 * @property {string | undefined} text What was typed for a value that is not saved.
 * @property {(value: unknown) => void} onChoose
 * @property {(text: string) => void} onType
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

/**
 * Saves on leaving the box or on Enter, not on each key: `1` is on the way to `12`.
 * @param {ControlProps} props
 */
function TextBox({ property: { type }, value, text, onType, aria, t }) {
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined))
  const pending = useRef(/** @type {(() => void) | undefined} */ (undefined))
  const commit = () => {
    pending.current?.()
    pending.current = undefined
    setTyped(undefined)
  }
  // Escape closes the host's dialog, and a box that is removed gets no blur event.
  useEffect(() => () => pending.current?.(), [])
  const box = {
    ...aria,
    className: 'unloop-box',
    spellCheck: false,
    value: typed ?? text ?? toText(value),
    onChange: (/** @type {{target: {value: string}}} */ { target: { value: latest } }) => {
      pending.current = () => onType(latest)
      setTyped(latest)
    },
    onBlur: commit,
  }
  if (type === 'object') return h('textarea', { ...box, rows: 2, placeholder: t('mapExample') })
  return h('input', {
    ...box,
    placeholder: t(type === 'array' ? 'listExample' : 'unset'),
    inputMode: type === 'array' || type === 'string' ? 'text' : 'decimal',
    onKeyDown: ({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && commit(),
  })
}
