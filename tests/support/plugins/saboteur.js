/** Makes one function of the host throw, for dsh-unloop only. */
export const name = 'saboteur'
export const inject = ['agents']

/**
 * @param {any} owner
 * @param {string} method
 */
function sabotage(owner, method) {
  const original = owner[method]
  owner[method] = function (/** @type {unknown[]} */ ...args) {
    const error = new Error(`${method} was sabotaged`)
    // Services are called through proxies of Cordis, whose frames are not the caller.
    const caller = error.stack
      ?.split('\n')
      .slice(2)
      .find((frame) => !/[\\/]cordis[\\/]/.test(frame))
    if (/node_modules[\\/]dsh-unloop[\\/]/.test(caller ?? '')) throw error
    return original.apply(this, args)
  }
}

/**
 * @param {any} ctx
 * @param {{ breaks: 'now' | 'get' | 'append' | 'snapshotEvents' }} config
 */
export function apply(ctx, { breaks }) {
  if (breaks === 'now') sabotage(Date, breaks)
  else if (breaks === 'get') sabotage(Object.getPrototypeOf(ctx.agents), breaks)
  else ctx.on('agent/created', (/** @type {any} */ { agent }) => void sabotage(agent.session, breaks))
}
