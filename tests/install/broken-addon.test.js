/** Up to 0.1.5 a throw at load stops the whole profile, and from 0.2.1 it goes almost unnoticed. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonPath } from '../../js/addon-file.js'
import { assertSucceeded } from '../support/checks.js'
import { MIDDLE, NEWEST, tarball, testPlugin } from '../support/index.js'
import { BREAKAGES } from './support/binaries.js'
import { assertGuards, assertRunsUnguarded, emptyHome } from './support/guarding.js'

const warnings = (text) => text.split('\n').filter((line) => line.includes('dsh-unloop is not guarding'))

for (const host of [MIDDLE, NEWEST]) {
  for (const [name, { inflict, cause }] of Object.entries(BREAKAGES)) {
    test(`${host} runs on and warns once when the addon is ${name}`, async (t) => {
      const home = await emptyHome(t, { host })
      await home.install()
      await home.configure({ mode: 'deny' })
      inflict(addonPath(home.pluginPath))
      const file = join(home.root, 'host.log')
      const patch = [testPlugin('log-copy', { file })]

      const { stderr } = await assertRunsUnguarded(home, { patch })

      const [warning, ...more] = warnings(stderr)
      assert.match(warning, cause)
      assert.match(warning, /To mend it, /)
      assert.deepEqual(more, [])
      assert.deepEqual(warnings(readFileSync(file, 'utf8')), [`warn: ${warning}`])
    })
  }
}

test('the remedy in the warning mends a truncated addon', async (t) => {
  const home = await emptyHome(t)
  assertSucceeded(await home.plugin(['add', await tarball()]))
  BREAKAGES.truncated.inflict(addonPath(home.pluginPath))

  assertSucceeded(await home.plugin(['remove', 'dsh-unloop']))
  assertSucceeded(await home.plugin(['add', await tarball()]))

  await assertGuards(home)
})
