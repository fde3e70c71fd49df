import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { test } from 'node:test'
import { assertSucceeded } from '../support/checks.js'
import { SAMPLE_HOSTS, tarball } from '../support/index.js'
import { assertGuards, assertRunsUnguarded, emptyHome } from './support/guarding.js'

const PATCHES = { 'no config': undefined, 'its config left in cordis.patch.yml': { mode: 'deny' } }

for (const host of SAMPLE_HOSTS) {
  for (const [leftovers, config] of Object.entries(PATCHES)) {
    test(`${host} boots and resumes a cut session after removal, with ${leftovers}`, async (t) => {
      const home = await emptyHome(t, { host })
      assertSucceeded(await home.plugin(['add', await tarball()]))
      if (config) await home.configure(config)
      await assertGuards(home)
      const [{ header }] = home.sessions()

      assertSucceeded(await home.plugin(['remove', 'dsh-unloop']))

      assert.ok(!existsSync(home.pluginPath))
      await assertRunsUnguarded(home)
      const { outcomes, requests } = await home.drive([{ resume: header.id, say: 'Go on' }], ['Going on.'])
      assert.deepEqual(outcomes[0].turns, [{ kind: 'completed' }])
      const history = requests[0].messages.map(({ text }) => text).join('\n')
      assert.match(history, /\[dsh-unloop\].*Recovered\..*Go on/s)
    })
  }
}
