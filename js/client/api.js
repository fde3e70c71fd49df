/** Asks the host's half of the plugin, in ../web-api.js. */

/**
 * @param {'config' | 'state' | 'comments' | 'loops' | 'wait'} route
 * @param {Record<string, string>} [query]
 * @param {RequestInit} [init]
 */
export async function ask(route, query = {}, init) {
  const response = await fetch(`api/unloop/${route}?${new URLSearchParams(query)}`, init)
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return response.json()
}
