/** Folders and homes that are removed when their test ends. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { after } from 'node:test'
import { Home } from './home.js'
import { IS_EXHAUSTIVE } from './releases.js'
import { SharedHosts } from './shared-hosts.js'

const sharedHosts = IS_EXHAUSTIVE ? undefined : new SharedHosts(Home.create)
after(() => sharedHosts?.close())

/**
 * Its name is one that a shell must quote and a URL must escape, as a user's may be.
 * @param {import('node:test').TestContext} t
 * @param {Record<string, unknown>} [files] Their contents by their paths.
 */
export function folderFor(t, files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'dsh unloop 用户 #1 %41-')))
  t.after(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), Buffer.isBuffer(content) ? content : String(content))
  }
  return folder
}

/**
 * @param {import('node:test').TestContext} t
 * @param {import('./home.js').HomeOptions & { files?: string[] }} [options] `files` are put in the workspace.
 */
export async function homeFor(t, { files = [], ...options } = {}) {
  const home = await Home.create({ sharedHosts, ...options })
  t.after(() => home.remove())
  for (const file of files) writeFileSync(join(home.workspace, file), `The contents of ${file}\n`)
  return home
}
