/** Other guards, fetched from npm into `.cache` and loaded with their imports stubbed. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cached, CHECKOUT } from '../../test/support/cache.js'
import { mustRun, npm } from '../../test/support/process.js'

/**
 * @typedef {{ push(delta: string): unknown, flush(): unknown }} TextDetector Truthy is a verdict.
 * @typedef {{ name: string, create(): TextDetector }} TextPeer
 * @typedef {{ name: string, create(): (event: import('./corpus.js').Event) => unknown }} CallPeer
 */

const OH_MY_PI = '@oh-my-pi/pi-ai@18.2.11'
const GEMINI = '@google/gemini-cli-core@0.61.0'
const REMINDER = '@deepseek-ai/dsh-repeat-tool-reminder@0.1.0-rc.8'

/** Stands for any import. Only logging, telemetry and schemas get it; each property is a stub of its own. */
const STUB = `const stub = () => new Proxy(function () {}, {
  get: (own, key) => (key === Symbol.toPrimitive ? () => 'stub' : (own[key] ??= stub())),
  apply: stub,
  construct: stub,
})\n`

/** @param {string} source */
function stubImports(source) {
  const declare = (/** @type {string} */ names) =>
    `const ${names.replace('* as', '').replaceAll(' as ', ': ')} = stub()`
  const imports = /^import (?:([^'";]+) from )?['"](?!node:)[^'"]+['"];?/gm
  return STUB + source.replace(imports, (_, names) => (names ? `${declare(names)};` : ''))
}

/**
 * Imports one file of a package. Installing the whole package with its dependencies would take minutes.
 * @param {string} spec
 * @param {string} file
 */
async function load(spec, file) {
  const built = join('package', file.replace(/\.[jt]s$/, '.stubbed.mjs'))
  const folder = await cached(`peers/${spec}-${file}`.replace(/(?<!^peers)[/@]/g, '_'), async (draft) => {
    await npm(['pack', spec, '--pack-destination', draft], { cwd: draft })
    await mustRun(['tar', '-xzf', readdirSync(draft)[0], `package/${file}`, 'package/package.json'], {
      cwd: draft,
    })
    const path = join(draft, 'package', file)
    if (file.endsWith('.ts')) {
      const tsc = join(CHECKOUT, 'node_modules', 'typescript', 'bin', 'tsc')
      const options = [
        '--ignoreConfig',
        '--noCheck',
        '--noResolve',
        '--target',
        'es2022',
        '--module',
        'esnext',
      ]
      await mustRun([process.execPath, tsc, ...options, path])
    }
    writeFileSync(join(draft, built), stubImports(readFileSync(path.replace(/\.ts$/, '.js'), 'utf8')))
  })
  return import(pathToFileURL(join(folder, built)).href)
}

async function loadGemini() {
  const { LoopDetectionService } = await load(GEMINI, 'dist/src/services/loopDetectionService.js')
  return () => new LoopDetectionService({ config: { getDisableLoopDetection: () => false } })
}

/** @returns {Promise<{ ohMyPi: TextPeer, gemini: TextPeer }>} */
export async function textPeers() {
  const { ThinkingLoopDetector } = await load(OH_MY_PI, 'src/utils/thinking-loop.ts')
  const gemini = await loadGemini()
  return {
    ohMyPi: { name: 'oh-my-pi 18.2.11', create: () => new ThinkingLoopDetector() },
    gemini: {
      name: 'Gemini CLI 0.61.0',
      create() {
        const service = gemini()
        return { push: (delta) => service.checkContentLoop(delta), flush: () => false }
      },
    },
  }
}

/** @returns {Promise<CallPeer[]>} */
export async function callPeers() {
  const { ToolCallLoopGuard } = await load(OH_MY_PI, 'src/utils/tool-call-loop-guard.ts')
  const reminder = await load(REMINDER, 'lib/index.js')
  const gemini = await loadGemini()
  return [
    { name: "DSH's built-in reminder", create: () => remindingAgent(reminder) },
    {
      name: 'Gemini CLI 0.61.0',
      create() {
        const service = gemini()
        return (event) => {
          if (isHuman(event)) service.reset('prompt')
          return event.type === 'tool' && service.checkToolCallLoop({ name: event.name, args: event.args })
        }
      },
    },
    {
      name: 'oh-my-pi 18.2.11',
      create() {
        const guard = new ToolCallLoopGuard({ threshold: 5, exemptTools: [] })
        return (event) => {
          if (event.type === 'assistant') return false
          const content =
            event.type === 'tool' ? [{ type: 'toolCall', name: event.name, arguments: event.args }] : []
          return (
            (event.type === 'tool' || isHuman(event)) &&
            guard.recordTurn({ message: { content }, toolResults: [] })
          )
        }
      },
    },
  ]
}

/** @param {import('./corpus.js').Event} event */
const isHuman = (event) => event.type === 'user' && !event.injected

/**
 * @param {any} plugin
 * @returns {ReturnType<CallPeer['create']>}
 */
function remindingAgent(plugin) {
  const hooks = new Map()
  const defaults = { thresholds: [3, 5, 8], include: [], exclude: [], argumentsPreviewChars: 500 }
  plugin.apply({ on: hooks.set.bind(hooks) }, defaults)
  const agent = {}
  const next = async () => ({ kind: 'accept' })
  return async (event) => {
    if (isHuman(event))
      await hooks.get('agent/pre-step')({ agent, messages: [{ source: { kind: 'user' } }] }, next)
    if (event.type !== 'tool') return false
    const execution = { agent, name: event.name, arguments: event.args }
    return (await hooks.get('tools/post-execute')(execution, {}, next)).additionalContexts?.length > 0
  }
}
