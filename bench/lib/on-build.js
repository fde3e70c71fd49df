/** Runs a part of a benchmark on one build of the addon, in a thread that loads the addon for itself. */
import { once } from 'node:events'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import { loadAddon } from '../../js/addon-loader.js'

/**
 * Calls the function `name` of `module` with `input`. Both that and the result are copied.
 * @param {'native' | 'wasm'} build
 * @param {URL} module
 * @param {string} name
 * @param {unknown} input
 */
export async function onBuild(build, module, name, input) {
  const worker = new Worker(new URL(import.meta.url), {
    env: { ...process.env, DSH_UNLOOP_BUILD: build },
    workerData: { build, module: module.href, name, input },
  })
  const [[result]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')])
  return result
}

if (!isMainThread) {
  const { build, module, name, input } = workerData
  const { fallback } = loadAddon()
  if (fallback && build === 'native') throw new Error(fallback.line)
  parentPort?.postMessage(await (await import(module))[name](input), [])
}
