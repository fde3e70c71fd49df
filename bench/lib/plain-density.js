/**
 * The density formula in JavaScript, with a window that slides as the addon's does: the baseline for `densityVsJs`.
 * @param {string} text
 * @param {number} window
 */
export function plainDensity(text, window) {
  /** @type {string[]} */
  const lines = []
  /** @type {Map<string, number>} */
  const counts = new Map()
  let [repeated, sum] = [0, 0]
  for (const raw of text.split('\n')) {
    const line = raw.trim()
    if (!line) continue
    if (lines.push(line) > window) {
      const leaving = lines[lines.length - 1 - window]
      const count = counts.get(leaving) ?? 0
      if (count === 1) counts.delete(leaving)
      else counts.set(leaving, count - 1)
      if (count > 1) repeated -= count === 2 ? 2 : 1
    }
    const count = (counts.get(line) ?? 0) + 1
    counts.set(line, count)
    if (count > 1) repeated += count === 2 ? 2 : 1
    sum += repeated / Math.min(lines.length, window)
  }
  return lines.length < window ? 0 : sum / lines.length
}
