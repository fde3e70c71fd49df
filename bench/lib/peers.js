/** Other guards, each behind the same small interface. */
import { importPeer } from './import-peer.js'

/**
 * @typedef {{ push(delta: string): unknown, flush(): unknown }} TextDetector Truthy is a verdict.
 * @typedef {{ name: string, create(): TextDetector }} TextPeer
 * @typedef {{ name: string, create(): (event: import('./corpus.js').Event) => unknown }} CallPeer
 */

const OH_MY_PI = '@oh-my-pi/pi-ai@18.2.11'
const GEMINI = '@google/gemini-cli-core@0.61.0'
const REMINDER = '@deepseek-ai/dsh-repeat-tool-reminder@0.1.0-rc.8'

async function loadGemini() {
  const { LoopDetectionService } = await importPeer(GEMINI, 'dist/src/services/loopDetectionService.js')
  return () => new LoopDetectionService({ config: { getDisableLoopDetection: () => false } })
}

/** @returns {Promise<{ ohMyPi: TextPeer, gemini: TextPeer }>} */
export async function textPeers() {
  const { ThinkingLoopDetector } = await importPeer(OH_MY_PI, 'src/utils/thinking-loop.ts')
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
  const { ToolCallLoopGuard } = await importPeer(OH_MY_PI, 'src/utils/tool-call-loop-guard.ts')
  const reminder = await importPeer(REMINDER, 'lib/index.js')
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
