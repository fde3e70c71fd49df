/** The host's messages and calls, in the form that the addon takes. */

/**
 * @typedef {import('./host-types.js').Block} Block
 * @typedef {import('./host-types.js').Message} Message
 */

/**
 * @param {readonly Block[]} content
 * @param {string} type
 */
function texts(content, type) {
  return content.filter((block) => block.type === type).map((block) => block.text ?? '')
}

/**
 * @param {Message} message
 * @returns {import('./addon.js').ReplyMessage}
 */
export function toReply({ content }) {
  return {
    text: texts(content, 'text').join('\n'),
    reasoning: texts(content, 'reasoning').join('\n'),
    hasCalls: content.some((block) => block.type === 'tool-call'),
  }
}

/**
 * @param {import('./host-types.js').Execution} execution
 * @returns {import('./addon.js').ToolCall}
 */
export function toCall({ name, arguments: given, parent }) {
  const text = typeof given === 'string' ? given : JSON.stringify(given ?? {})
  return { name, arguments: text, isNested: parent !== undefined }
}

/**
 * @param {Message} message
 * @returns {import('./addon.js').StreamedReply}
 */
export function toStreamed(message) {
  const { reasoning, text } = toReply(message)
  return { reasoning, text, arguments: message.content.map((block) => block.arguments ?? '').join('') }
}

/**
 * A block that is not text, such as an image, counts by the reference that it holds.
 * @param {readonly Block[]} content
 */
export function toResult(content) {
  return content.map((block) => (block.type === 'text' ? block.text : JSON.stringify(block))).join('\n')
}

/** @returns {import('./addon.js').StreamedReply} */
export const nothingStreamed = () => ({ reasoning: '', text: '', arguments: '' })
