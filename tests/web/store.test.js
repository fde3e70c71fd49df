/** The logic of the settings page, with the real addon and no browser. The browser tests hold the real hosts to the same. */
import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { setImmediate as settle } from 'node:timers/promises'
import { loadAddon } from '../../js/addon-loader.js'
import { settingsHost } from '../../js/client/settings-host.js'
import { SettingsStore } from '../../js/client/store.js'
import { toText } from '../../js/client/typed.js'

const { addon } = loadAddon()

const check = (values) => JSON.parse(addon.checkSettings(JSON.stringify(values), 'en'))

/** `own` is what the host has saved, and lies over `base`. `results` are those of its `!!js` expressions. */
async function openPage({ own = {}, base, results } = {}) {
  const value = () => (typeof own === 'object' ? { ...base, ...own, ...results } : own)
  const host = {
    own,
    check: async (values) => check(values),
    schema: async () => JSON.parse(addon.configSchema()),
    state: async () => ({ inForce: {}, problems: check(value()).problems }),
    commentsLostTo: async () => [],
    describe: async () => ({
      writable: true,
      namespaces: [{ ns: 'unloop', base, user: own, value: value() }],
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
  const type = (key, text) => (store.type(key, text), store.commit(key))
  const draft = (key) => store.getState().drafts[key]
  const reason = (key) => draft(key).reason[1]?.reason ?? draft(key).reason[0]
  return { host, own, store, type, draft, reason, shown: (key) => store.getState().saved.values[key] }
}

describe('the mode', () => {
  it('is the one that was chosen or reset to, whatever an earlier release saved', async () => {
    const modes = [undefined, 'observe', 'remind', 'deny']
    const blocks = modes.flatMap((mode) =>
      [undefined, true, false].map((stopLoops) => JSON.parse(JSON.stringify({ mode, stopLoops }))),
    )
    for (const base of [undefined, ...blocks]) {
      for (const own of blocks) {
        for (const mode of [...modes, 'stop']) {
          const page = await openPage({ base, own: { ...own } })
          await page.store.choose('mode', mode)
          const expected = mode ?? check(base ?? {}).config.mode
          assert.equal(
            check({ ...base, ...page.own }).config.mode,
            expected,
            JSON.stringify({ base, own, mode }),
          )
        }
      }
    }
  })

  it('is stored only where it differs from the default, and is left alone by other changes', async () => {
    const { own, store, shown, type } = await openPage({ own: { stopLoops: false } })
    await type('window', '20')
    assert.equal(shown('mode'), 'remind')
    await store.choose('mode', 'stop')
    assert.deepEqual(own, { window: 20 })
  })
})

describe('a count that was not written', () => {
  it('follows one that is raised past it, and is not stored', async () => {
    const { own, shown, type } = await openPage()
    await type('callWarnCount', '20')
    assert.deepEqual([own, shown('callDenyCount')], [{ callWarnCount: 20 }, 24])
  })
})

describe('an emptied box', () => {
  it('is refused where the key needs a value', async () => {
    const { own, store, reason, type } = await openPage({ own: { window: 20 } })
    await type('window', ' ')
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
      const { own, store, type } = await openPage({ own: { [key]: value } })
      await type(key, '')
      assert.deepEqual(own, {})
      await type(key, toText(store.getState().removed[key]))
      assert.deepEqual([own, store.getState().removed], [{ [key]: value }, {}])
    })

    it(`clears ${key} where the row sets it, until a reset`, async () => {
      const { store, shown, type } = await openPage({ base: { [key]: value } })
      await type(key, '')
      assert.equal(toText(shown(key)), '')
      await store.choose(key, undefined)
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
      const { own, store, reason, type } = await openPage({ own: { callWarnCount: 5, callDenyCount: 9 } })
      await type('window', 'many')
      await type('ignoreArguments', 'comment')
      await type(first, one)
      assert.match(reason(first), /greater than “Repeats before a notice”/)
      await type(second, other)
      assert.deepEqual(own, { [first]: Number(one), [second]: Number(other) })
      assert.deepEqual(Object.keys(store.getState().drafts).toSorted(), ['ignoreArguments', 'window'])
    })
  }

  it('has a reason that quotes the boxes as they are now', async () => {
    const { own, reason, type } = await openPage({ own: { callWarnCount: 5, callDenyCount: 9 } })
    await type('callWarnCount', '20')
    await type('callDenyCount', '15')
    for (const key of ['callWarnCount', 'callDenyCount']) assert.match(reason(key), /is 15.*which is 20/)
    assert.deepEqual(own, { callWarnCount: 5, callDenyCount: 9 })
  })

  it('gives way to the saved value when it is discarded', async () => {
    const { own, store, draft, type } = await openPage({ own: { window: 20 } })
    await type('window', '1')
    await store.discard('window')
    assert.deepEqual([own, draft('window')], [{ window: 20 }, undefined])
  })
})

describe('a save that fails', () => {
  it('is not made up for by a later change, only by a retry', async (t) => {
    const { host, own, store, reason, type } = await openPage()
    t.mock.method(host, 'save', () => Promise.reject(new Error('the disk is full')), { times: 1 })
    await store.choose('mode', 'deny')
    await type('window', '20')
    assert.equal(reason('mode'), 'the disk is full')
    assert.deepEqual(own, { window: 20 })
    await store.insist('mode')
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
  it('that are wrong are fixed one at a time, and hold up no other change', async () => {
    const { own, store, type } = await openPage({ own: { stopAfter: 0, windw: 8 } })
    await store.choose('mode', 'deny')
    await type('stopAfter', '2')
    assert.deepEqual(own, { stopAfter: 2, windw: 8, mode: 'deny' })
    await store.choose('windw', undefined)
    assert.deepEqual([own, store.getState().drafts], [{ stopAfter: 2, mode: 'deny' }, {}])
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
    const { own, shown, type } = await openPage({ base: { ignoreArguments: { ticket: ['comment'] } } })
    await type('ignoreArguments', 'deploy: note')
    assert.deepEqual(own.ignoreArguments, { deploy: ['note'], ticket: [] })
    assert.equal(toText(shown('ignoreArguments')), 'deploy: note')
    await type('ignoreArguments', 'ticket: comment')
    assert.deepEqual(own, {})
  })
})
