/** The answer of `/unloop`, whole. The host's own view folds an answer into one clipped line. */
import { createElement as h } from 'react'

/** @param {{node: {args: string | null, outcome: {kind: string, text?: string} | null}}} props */
export function CommandAnswer({ node: { args, outcome } }) {
  return h(
    'div',
    { className: 'unloop-answer', 'data-outcome': outcome?.kind },
    h('b', null, `/unloop ${args?.trim() ?? ''}`.trim()),
    h('p', null, outcome?.text ?? '…'),
  )
}
