/** Reads what a run left in a DSH_HOME. */
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * @param {string} file
 * @returns {any[]} Empty if there is no such file.
 */
export function readJsonLines(file) {
  if (!existsSync(file)) return []
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

/** @param {string} folder */
const children = (folder) => readdirSync(folder).map((name) => join(folder, name))

/**
 * Every uncompressed session, oldest first, each in the newest format that it was migrated to.
 * @param {string} dshHome
 * @returns {{ file: string, header: any, events: any[] }[]}
 */
export function readSessions(dshHome) {
  return children(join(dshHome, 'sessions'))
    .flatMap(children)
    .flatMap((folder) =>
      children(folder)
        .filter((file) => file.endsWith('.jsonl'))
        .map((file) => {
          const [header, ...events] = readJsonLines(file)
          return { file, header, events }
        })
        .toSorted((a, b) => b.header.version - a.header.version)
        .slice(0, 1),
    )
    .toSorted((a, b) => a.header.createdAt - b.header.createdAt)
}
