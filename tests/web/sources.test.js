/** The parts of the web half that need no browser. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { fromText, toText } from '../../js/client/typed.js'
import { pluginSchema } from '../../js/config.js'
import { CHECKOUT, start } from '../support/index.js'

const { addon } = loadAddon()
const readJson = (path) => JSON.parse(readFileSync(join(CHECKOUT, path), 'utf8'))
const schema = JSON.parse(addon.configSchema())

describe('derived files', () => {
  it('are not stale', async () => {
    const { status, stderr } = await start([
      process.execPath,
      join(CHECKOUT, 'scripts/generate.js'),
      '--check',
    ]).exit
    assert.equal(status, 0, stderr)
  })

  it('place every key on the page, in both languages', () => {
    for (const [key, property] of Object.entries(schema.properties)) {
      assert.notEqual(Boolean(property['x-main']), property['x-group'] in schema['x-groups'], key)
      for (const text of property['x-zh']) assert.match(text, /\p{Script=Han}/u, key)
      for (const language of ['en', 'zh']) {
        assert.equal(property['x-labels']?.[language].length, property.enum?.length, key)
      }
    }
    const [english, chinese] = ['en', 'zh'].map((language) => readJson(`locale/${language}.json`))
    assert.deepEqual(Object.keys(chinese.page), Object.keys(english.page))
  })
})

describe('text typed into a box', () => {
  const read = (key, text) => {
    const value = fromText(schema.properties[key].type, text)
    const { json, problems } = addon.checkSettings(JSON.stringify({ [key]: value }), 'en')
    return json ? JSON.parse(json)[key] : problems[0].message
  }
  const tools = ['read', 'mcp-x_*']
  const labels = { ticket: ['comment', 'label'], 'mcp_*': ['note'] }
  const cases = [
    ['window', ' ２０ ', 20],
    ['window', '', 12],
    ['repeatDensity', '.4', 0.4],
    ['excludeTools', '', []],
    ['excludeTools', toText(tools), tools],
    ['excludeTools', 'read、mcp-x_*', tools],
    ['excludeTools', JSON.stringify(tools), tools],
    ['excludeTools', '- read - mcp-x_*', tools],
    ['ignoreArguments', '', {}],
    ['ignoreArguments', toText(labels), labels],
    ['ignoreArguments', JSON.stringify(labels), labels],
    ['ignoreArguments', 'ticket：comment\r\nmcp_*：note\r\nticket：label', labels],
  ]
  for (const [key, text, value] of cases) {
    it(`${key}: ${JSON.stringify(text)}`, () => assert.deepEqual(read(key, text), value))
  }

  it('is refused with a hint when it is ambiguous', () => {
    assert.match(read('repeatDensity', '0,4'), /Did you mean 0\.4\?/)
    assert.match(read('window', 'Infinity'), /whole number/)
  })
})

describe('a schemastery that does not work as expected', () => {
  it('leaves the plain schema, which still checks', () => {
    const { validate } = pluginSchema(addon, {})['~standard']
    assert.equal(validate({ mode: 'Deny' }).value.mode, 'deny')
    assert.deepEqual(validate({ mode: 'strict' }).issues[0].path, ['mode'])
  })
})
