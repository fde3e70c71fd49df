/**
 * The density formula as one would write it in JavaScript: the baseline for `densityVsJs`.
 * @param {string} text
 * @param {number} window
 */
export function plainDensity(text, window) {
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
  if (lines.length < window) return 0
  let sum = 0
  for (let end = 1; end <= lines.length; end++) {
    const view = lines.slice(Math.max(0, end - window), end)
    /** @type {Map<string, number>} */
    const counts = new Map()
    for (const line of view) counts.set(line, (counts.get(line) ?? 0) + 1)
    let repeated = 0
    for (const count of counts.values()) if (count > 1) repeated += count
    sum += repeated / view.length
  }
  return sum / lines.length
}
