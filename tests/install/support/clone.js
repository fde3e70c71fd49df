/** The repository as a user gets it, and a machine that cannot build it. */
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { CHECKOUT, mustRun } from '../../support/index.js'
import { tools } from '../../support/releases.js'

/** A repository of the checkout as it is now, uncommitted changes included. */
export async function snapshot(cwd) {
  const listing = ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']
  for (const file of (await mustRun(listing, { cwd: CHECKOUT })).stdout.split('\0')) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(cwd, file))
  }
  await mustRun(['git', 'init'], { cwd })
  await commitAll(cwd)
  return cwd
}

export async function commitAll(cwd) {
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false']
  const git = (...args) => mustRun(['git', ...settings.flatMap((pair) => ['-c', pair]), ...args], { cwd })
  await git('add', '--all')
  await git('commit', '--no-verify', '--message', 'Snapshot')
}

/** Git for Windows converts line ends unless the repository forbids it. */
export async function clone(repository, folder) {
  await mustRun(['git', 'clone', '--config', 'core.autocrlf=true', repository, folder])
  return folder
}

/** A PATH with Node, pnpm, git and a shell, and no compiler. `links` is a folder that it makes. */
export async function pathWithoutCompilers(links) {
  const folders = (await tools()).path.split(delimiter)
  const holds = (folder, name) => ['', '.exe'].some((ending) => existsSync(join(folder, name + ending)))
  const clean = folders.filter(
    (folder) => !['cargo', 'rustc', 'cc', 'gcc', 'clang', 'cl'].some((name) => holds(folder, name)),
  )
  mkdirSync(links)
  for (const name of ['git', 'sh']) {
    const folder = folders.find((folder) => existsSync(join(folder, name)))
    if (folder) symlinkSync(join(folder, name), join(links, name))
  }
  return [...clean, links].join(delimiter)
}
