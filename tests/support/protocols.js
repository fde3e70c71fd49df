/** The two wire protocols. DeepSeek's provider speaks chat completions up to 0.1.5 and messages from 0.2, and `llm-pi-ai` both. */

/**
 * @typedef {object} Message What the model was shown, in the same shape for both protocols.
 * @property {'system' | 'user' | 'assistant' | 'tool'} role
 * @property {string} text
 * @property {string} [reasoning]
 * @property {{ name: string, arguments: string }[]} [calls]
 *
 * @typedef {{ type: 'reasoning' | 'text', index: number }
 *   | { type: 'call', index: number, id: string, name: string }} Block
 *
 * @typedef {object} Protocol All but `messages` return server-sent events.
 * @property {(body: any) => Message[]} messages
 * @property {(model: string) => string} begin
 * @property {(block: Block) => string} open
 * @property {(block: Block, text: string) => string} delta
 * @property {(block: Block) => string} close
 * @property {(reason: 'done' | 'calls' | 'limit', tokens?: { input: number, output: number }) => string} end
 */

export const SIGNATURE = 'c2NyaXB0ZWQ='

/** @param {string | any[] | null | undefined} content */
const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '')

/** @param {object} data */
const data = (data) => `data: ${JSON.stringify(data)}\n\n`
/** @param {object} delta */
const choice = (delta) => data({ choices: [{ index: 0, delta }] })

/** @type {Protocol} */
const chatCompletions = {
  messages: (body) =>
    body.messages.map((/** @type {any} */ { role, content, reasoning_content = '', tool_calls = [] }) => ({
      role,
      text: textOf(content),
      ...(role === 'assistant' && {
        reasoning: reasoning_content,
        calls: tool_calls.map((/** @type {any} */ call) => call.function),
      }),
    })),
  begin: () => choice({ role: 'assistant' }),
  open(block) {
    if (block.type !== 'call') return ''
    const { index, id, name } = block
    return choice({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] })
  },
  delta({ type, index }, text) {
    if (type === 'call') return choice({ tool_calls: [{ index, function: { arguments: text } }] })
    return choice(type === 'text' ? { content: text } : { reasoning_content: text })
  },
  close: () => '',
  end: (reason, tokens) =>
    data({
      choices: [
        {
          index: 0,
          delta: {},
          finish_reason: { done: 'stop', calls: 'tool_calls', limit: 'length' }[reason],
        },
      ],
      usage: tokens && {
        prompt_tokens: tokens.input,
        completion_tokens: tokens.output,
        total_tokens: tokens.input + tokens.output,
      },
    }) + 'data: [DONE]\n\n',
}

/**
 * @param {string} type
 * @param {object} [fields]
 */
const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`

/**
 * One message of this protocol gathers consecutive inputs and results, so each block becomes a message again.
 * @param {{ role: Message['role'], content: string | any[] }} message
 * @returns {Message[]}
 */
function splitMessage({ role, content }) {
  if (!Array.isArray(content)) return [{ role, text: content }]
  if (role !== 'assistant') {
    return content.map((block) =>
      block.type === 'tool_result'
        ? { role: 'tool', text: textOf(block.content) }
        : { role, text: textOf([block]) },
    )
  }
  const reasoning = content.map((block) => block.thinking ?? '').join('')
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ name, input }) => ({ name, arguments: JSON.stringify(input) }))
  return [{ role, text: textOf(content), reasoning, calls }]
}

/** @type {Protocol} */
const messages = {
  messages: (body) => [{ role: 'system', text: textOf(body.system) }, ...body.messages.flatMap(splitMessage)],
  begin: (model) =>
    event('message_start', {
      message: {
        id: 'scripted',
        model,
        role: 'assistant',
        content: [],
        usage: { input_tokens: 0, output_tokens: 0 },
      },
    }),
  open(block) {
    const empty = { text: { type: 'text', text: '' }, reasoning: { type: 'thinking', thinking: '' } }
    const content_block =
      block.type === 'call'
        ? { type: 'tool_use', id: block.id, name: block.name, input: {} }
        : empty[block.type]
    return event('content_block_start', { index: block.index, content_block })
  },
  delta({ type, index }, text) {
    const deltas = {
      text: { type: 'text_delta', text },
      reasoning: { type: 'thinking_delta', thinking: text },
      call: { type: 'input_json_delta', partial_json: text },
    }
    return event('content_block_delta', { index, delta: deltas[type] })
  },
  close({ type, index }) {
    const signed = event('content_block_delta', {
      index,
      delta: { type: 'signature_delta', signature: SIGNATURE },
    })
    return (type === 'reasoning' ? signed : '') + event('content_block_stop', { index })
  },
  end: (reason, { input, output } = { input: 0, output: 0 }) =>
    event('message_delta', {
      delta: { stop_reason: { done: 'end_turn', calls: 'tool_use', limit: 'max_tokens' }[reason] },
      usage: { input_tokens: input, output_tokens: output },
    }) + event('message_stop'),
}

/** @param {string} path */
export function protocolAt(path) {
  if (path.endsWith('/chat/completions')) return chatCompletions
  return path.endsWith('/messages') ? messages : undefined
}
