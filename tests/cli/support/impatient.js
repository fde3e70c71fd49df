/** A person who presses Stop as the call with `marker` in its arguments starts for the `nth` time. */
export const name = 'impatient'
export const inject = ['agents']

export function apply(ctx, { marker, nth }) {
  let seen = 0
  ctx.on('session/event', (session, { type, data }) => {
    if (type !== 'tool/call' || !data.arguments.includes(marker) || ++seen !== nth) return
    setTimeout(() => ctx.agents.get(session.id).cancel({ kind: 'user' }), 100)
  })
}
