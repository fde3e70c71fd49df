/** The logic of the settings page, with the real addon and no browser. The browser tests hold the real hosts to the same. */
import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { setImmediate as settle } from 'node:timers/promises'
import { loadAddon } from '../../js/addon-loader.js'
import { settingsHost } from '../../js/client/settings-host.js'
import { SettingsStore } from '../../js/client/store.js'
import { toText } from '../../js/client/typed.js'

const { addon } = loadAddon()

function check(values) {
  const { json, problems } = addon.checkSettings(JSON.stringify(values), 'en')
  return { config: json && JSON.parse(json), problems }
}

/** `own` is what the host has saved. With `base`, it lies over that as in settings.yaml; without, it is the row's config. */
async function openPage({ own = {}, base, inForce = {}, results = {} } = {}) {
  const host = {
    own,
    check: async (values) => check(values),
    schema: async () => JSON.parse(addon.configSchema()),
    state: async () => ({ inForce, row: base ? undefined : { base: {}, own, hasComments: false } }),
    describe: async () => ({
      writable: true,
      namespaces: [{ ns: 'unloop', base, user: own, value: results }],
    }),
    async save(edits) {
      for (const { op, path, value } of edits) {
        if (op === 'set') own[path[0]] = value
        else delete own[path[0]]
      }
    },
  }
  const store = new SettingsStore(host)
  await store.reload()
  const draft = (key) => store.getState().drafts[key]
  const reason = (key) => draft(key).reason[1]?.reason ?? draft(key).reason[0]
  return { host, own, store, draft, reason, shown: (key) => store.getState().saved.values[key] }
}

describe('stopLoops on the page', () => {
  it('is on by default, and off under a written mode: remind', async () => {
    assert.equal((await openPage()).shown('stopLoops'), true)
    assert.equal((await openPage({ own: { mode: 'remind' } })).shown('stopLoops'), false)
    assert.equal(
      (await openPage({ base: { mode: 'deny' }, own: { mode: 'remind' } })).shown('stopLoops'),
      false,
    )
    assert.equal((await openPage({ own: { mode: 'remind', windw: 8 } })).shown('stopLoops'), false)
  })

  it('stays as it is shown, whatever mode is chosen or reset', async () => {
    const modes = [undefined, 'observe', 'remind', 'deny']
    const blocks = modes.flatMap((mode) =>
      [undefined, true, false].map((stopLoops) => JSON.parse(JSON.stringify({ mode, stopLoops }))),
    )
    for (const base of [undefined, ...blocks]) {
      for (const own of blocks) {
        for (const mode of modes) {
          const page = await openPage({ base, own: { ...own } })
          const before = page.shown('stopLoops')
          await page.store.choose('mode', mode)
          const { config } = check({ ...base, ...page.own })
          const expected = [mode ?? base?.mode ?? 'remind', before]
          assert.deepEqual([config.mode, config.stopLoops], expected, JSON.stringify({ base, own, mode }))
        }
      }
    }
  })

  it('is stored only where it has to be', async () => {
    const plain = await openPage({ own: { mode: 'deny' } })
    await plain.store.choose('mode', 'remind')
    assert.deepEqual(plain.own, {})

    const { own, store } = await openPage({ own: { mode: 'remind' } })
    await store.type('window', '20')
    assert.deepEqual(own, { mode: 'remind', window: 20 })
    await store.choose('stopLoops', true)
    assert.deepEqual(own, { mode: 'remind', window: 20, stopLoops: true })
    await store.reset('stopLoops', 'window')
    assert.deepEqual(own, { mode: 'remind' })
  })
})

describe('an emptied box', () => {
  it('is refused where the key needs a value', async () => {
    const { own, store, reason } = await openPage({ own: { window: 20 } })
    await store.type('window', ' ')
    await store.choose('debug', true)
    assert.equal(reason('window'), 'emptyBox')
    assert.deepEqual(own, { window: 20, debug: true })
  })

  const optional = {
    maxRequests: 50,
    maxMinutes: 1.5,
    retryTemperature: 0,
    retryModel: '007',
    excludeTools: ['a'],
  }
  for (const [key, value] of Object.entries(optional)) {
    it(`clears ${key}, and keeps what it held for an undo`, async () => {
      const { own, store } = await openPage({ own: { [key]: value } })
      await store.type(key, '')
      assert.deepEqual(own, {})
      await store.type(key, store.getState().cleared[key])
      assert.deepEqual([own, store.getState().cleared], [{ [key]: value }, {}])
    })

    it(`clears ${key} where the row sets it, until a reset`, async () => {
      const { store, shown } = await openPage({ base: { [key]: value } })
      await store.type(key, '')
      assert.equal(toText(shown(key)), '')
      await store.reset(key)
      assert.deepEqual(shown(key), value)
    })
  }
})

describe('a refused value', () => {
  const orders = [
    ['callWarnCount', '20', 'callDenyCount', '30'],
    ['callDenyCount', '3', 'callWarnCount', '2'],
  ]
  for (const [first, one, second, other] of orders) {
    it(`in ${first} is saved with ${second}, while other boxes are wrong`, async () => {
      const { own, store, reason } = await openPage()
      await store.type('window', 'many')
      await store.type('ignoreArguments', 'comment')
      await store.type(first, one)
      assert.match(reason(first), /greater than callWarnCount/)
      await store.type(second, other)
      assert.deepEqual(own, { [first]: Number(one), [second]: Number(other) })
      assert.deepEqual(Object.keys(store.getState().drafts).toSorted(), ['ignoreArguments', 'window'])
    })
  }

  it('has a reason that quotes the boxes as they are now', async () => {
    const { own, store, reason } = await openPage()
    await store.type('callWarnCount', '20')
    await store.type('callDenyCount', '15')
    for (const key of ['callWarnCount', 'callDenyCount']) assert.match(reason(key), /is 15.*which is 20/)
    assert.deepEqual(own, {})
  })

  it('gives way to the saved value when it is discarded', async () => {
    const { own, store, draft } = await openPage({ own: { window: 20 } })
    await store.type('window', '1')
    await store.discard('window')
    assert.deepEqual([own, draft('window')], [{ window: 20 }, undefined])
  })
})

describe('a save that fails', () => {
  it('is not made up for by a later change, only by a retry', async (t) => {
    const { host, own, store, reason } = await openPage()
    t.mock.method(host, 'save', () => Promise.reject(new Error('the disk is full')), { times: 1 })
    await store.choose('mode', 'deny')
    await store.type('window', '20')
    assert.equal(reason('mode'), 'the disk is full')
    assert.deepEqual(own, { window: 20 })
    await store.retry('mode')
    assert.deepEqual([own, store.getState().drafts], [{ window: 20, mode: 'deny' }, {}])
  })

  it('by hanging shows as under way, then as unanswered, then as saved if it arrives', async (t) => {
    t.mock.timers.enable({ apis: ['setTimeout'] })
    const { host, own, store, draft, reason } = await openPage()
    host.save = settingsHost({ settings: { mutate: () => new Promise(() => {}) } }, () => 'en').save
    const saving = store.choose('mode', 'deny')
    await settle()
    assert.equal(draft('mode').status, 'saving')
    t.mock.timers.runAll()
    await saving
    assert.equal(reason('mode'), 'noAnswer')

    own.mode = 'deny'
    await store.reload()
    assert.equal(draft('mode'), undefined)
  })
})

describe('saved settings', () => {
  it('that are wrong are fixed one box at a time, and no other change rides along', async () => {
    const { own, store, draft, reason } = await openPage({ own: { stopAfter: 0, windw: 8 } })
    await store.choose('mode', 'deny')
    await store.type('stopAfter', '2')
    assert.match(reason('stopAfter'), /windw/)
    await store.reset('windw')
    assert.deepEqual([own, draft('mode').status], [{ stopAfter: 2 }, 'failed'])
  })

  it('that are no map are reported', async () => {
    const { store } = await openPage({ own: 'deny' })
    assert.match(store.getState().saved.problems[0].message, /must be a map/)
  })

  it('keep an expression, and show its result', async () => {
    const window = { __jsExpr: '10 * 2' }
    const { own, store, shown } = await openPage({ own: { window }, results: { window: 20 } })
    await store.choose('debug', true)
    assert.deepEqual([own, shown('window')], [{ window, debug: true }, 20])
  })

  it("can take a line out of the row's ignoreArguments", async () => {
    const { own, store, shown } = await openPage({ base: { ignoreArguments: { ticket: ['comment'] } } })
    await store.type('ignoreArguments', 'deploy: note')
    assert.deepEqual(own.ignoreArguments, { deploy: ['note'], ticket: [] })
    assert.equal(toText(shown('ignoreArguments')), 'deploy: note')
    await store.type('ignoreArguments', 'ticket: comment')
    assert.deepEqual(own, {})
  })
})
