/** Reads what a run left in a DSH_HOME. */
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * @param {string} text
 * @returns {any[]}
 */
export const jsonLines = (text) =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))

/** @param {string} file One that is missing is empty. */
export const readJsonLines = (file) => (existsSync(file) ? jsonLines(readFileSync(file, 'utf8')) : [])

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
