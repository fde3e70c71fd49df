/** The ignored `.cache` folder, which several test processes may fill at once. */
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { PACKAGE } from '../../js/addon-file.js'

export const CHECKOUT = PACKAGE
export const CACHE = join(CHECKOUT, '.cache')

/** @type {Map<string, Promise<string>>} */
const requested = new Map()

/**
 * The folder `.cache/<name>`, filled first if it is missing.
 * @param {string} name
 * @param {(folder: string) => Promise<unknown>} fill
 */
export function cached(name, fill) {
  const folder = requested.get(name) ?? publish(join(CACHE, name), fill)
  requested.set(name, folder)
  return folder
}

/**
 * A folder appears by one rename, so nobody sees it half made and a killed process leaves no lock behind.
 * @param {string} folder
 * @param {(folder: string) => Promise<unknown>} fill
 */
async function publish(folder, fill) {
  if (existsSync(folder)) return folder
  await mkdir(dirname(folder), { recursive: true })
  const draft = await mkdtemp(`${folder}.draft-`)
  try {
    await fill(draft)
    await rename(draft, folder)
  } catch (error) {
    const anotherProcessWon = existsSync(folder)
    if (!anotherProcessWon) throw error
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
  return folder
}
