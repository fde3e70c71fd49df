/** Timing that stays fair on a busy machine. */

/**
 * Runs the tasks in turn, `rounds` times over, and returns the shortest time of each in milliseconds.
 * Taking turns gives each the same share of the machine's bad moments, and the minimum leaves those out.
 * @param {number} rounds
 * @param {(() => unknown)[]} tasks
 * @param {() => number} [clock]
 */
export function bestOf(rounds, tasks, clock = () => performance.now()) {
  const best = tasks.map(() => Infinity)
  for (let round = 0; round < rounds; round++) {
    tasks.forEach((task, at) => {
      const start = clock()
      task()
      best[at] = Math.min(best[at], clock() - start)
    })
  }
  return best
}

/** A clock for comparing a short task with a long one, which other processes would interrupt more often. */
export function processorMs() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** @param {number} value To three figures. */
export const rounded = (value) => Number(value.toPrecision(3))

/**
 * Words that do not repeat for a long time, as healthy filler of any length.
 * @param {number} units
 * @param {number} [seed]
 */
export function filler(units, seed = 1) {
  let [text, state] = ['', seed]
  for (let word = 1; text.length < units; word++) {
    state = (state * 48271) % 2147483647
    const letters = (state % 1e6).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)])
    text += letters + (word % 36 === 0 ? '.\n' : word % 12 === 0 ? '. ' : ' ')
  }
  // A round trip leaves one flat string, so that joining its pieces is not timed later.
  return Buffer.from(text.slice(0, units)).toString()
}
