/** Pausing before a step, and letting queued messages in ahead of a request. */
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * @typedef {import('../host-types.js').Agent} Agent
 * @typedef {import('../runtime.js').Runtime} Runtime
 */

/**
 * Waits as long as the guard says, or until a message that it calls urgent is queued or the turn is cancelled.
 * @param {Runtime} runtime
 * @param {Agent} agent
 * @param {AbortSignal} cancelled
 * @returns {Promise<boolean>} whether such a message now waits for the next step
 */
export async function pause(runtime, agent, cancelled) {
  const paused = runtime.withAgent('pausing', agent.session, (state) => {
    const report = state.guard.pause(runtime.engine, Date.now())
    runtime.announce(report)
    if (!report?.waitMs) return undefined
    state.pause = new AbortController()
    wakeIfUrgent(state)
    const signal = AbortSignal.any([cancelled, state.pause.signal])
    return sleep(report.waitMs, undefined, { signal })
      .catch(() => undefined)
      .then(() => (state.pause = undefined))
  })
  if (!paused) return false
  await paused
  return !cancelled.aborted && bringForward(runtime, agent)
}

/** @param {import('../runtime.js').AgentState} state */
export function wakeIfUrgent({ guard, pause }) {
  if (pause && guard.urgentMessages().length > 0) pause.abort()
}

/**
 * Steers the urgent messages that are queued for a later turn, as the web UI's button does.
 * @param {Runtime} runtime
 * @param {Agent} agent
 * @returns {boolean} whether any of them now waits for the next step
 */
export function bringForward(runtime, agent) {
  const isWaiting = runtime.withAgent('reading the queue', agent.session, ({ guard }) => {
    const ids = guard.urgentMessages()
    for (const message of agent.inbox.nextTurn.filter(({ id }) => ids.includes(id))) {
      agent.inbox.remove(message.id)
      agent.steer(message)
    }
    return agent.inbox.nextStep.some(({ id }) => ids.includes(id))
  })
  return isWaiting ?? false
}
