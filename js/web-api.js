/** What the browser half asks of the host's half. No route changes anything, and the host admits only a browser that is signed in. */
import { readFile } from 'node:fs/promises'

/** @typedef {import('./host-types.js').Context} Context */

/**
 * @param {Context} ctx
 * @param {import('./runtime.js').Runtime} runtime
 * @param {(language: string) => object} mistakes
 */
export function serveWebUi(ctx, runtime, mistakes) {
  const { addon, engine, log } = runtime
  /** @type {Record<string, (request: Request, query: URLSearchParams) => Promise<unknown>>} */
  const routes = {
    async config(request, query) {
      if (request.method === 'GET') return JSON.parse(addon.configSchema())
      return JSON.parse(addon.checkSettings(await request.text(), query.get('language')))
    },
    mistakes: async (_, query) => mistakes(query.get('language') ?? 'en'),
    state: async () => ({
      inForce: JSON.parse(engine.config),
      isModeOverridden: Boolean(process.env.DSH_UNLOOP_MODE?.trim()),
      row: await rowConfig(ctx),
    }),
    async loops(_, query) {
      const session = query.get('session') ?? ''
      const marks = query.get('marks')?.split(',').map(Number) ?? []
      return JSON.parse(runtime.guardOf(session)?.loops(engine, marks) ?? engine.loops(session, marks))
    },
    wait: async (_, query) => JSON.parse(runtime.guardOf(query.get('session') ?? '')?.wait ?? 'null'),
  }
  for (const [name, answer] of Object.entries(routes)) {
    ctx.connection.fetch.register({
      path: `/api/unloop/${name}`,
      methods: name === 'config' ? ['GET', 'POST'] : ['GET'],
      requestBody: 'buffered',
      fetch: (request) =>
        answer(request, new URL(request.url).searchParams).then(Response.json, (error) => {
          log.fault('the web UI', error)
          return new Response(null, { status: 500 })
        }),
    })
  }
}

/**
 * DSH 0.2 saves into the row's own config, but what it tells the browser of that has defaults filled
 * in and unknown keys left out.
 * @param {Context} ctx
 * @returns {Promise<import('./client/types.js').RowConfig | undefined>}
 */
async function rowConfig(ctx) {
  const editor = ctx.get('configEditor')
  if (!editor) return undefined
  /** @type {{entry: {options: {id: string}}, inherited: any, override: any}[]} */
  const rows = editor.configuration()
  const row = rows.find(({ entry }) => entry.options.id === 'unloop')
  const patch = await readFile(editor.documentPath, 'utf8').catch(() => '')
  return row && { base: row.inherited, own: row.override, hasComments: rowHasComments(patch) }
}

/**
 * Whether a save may delete a comment: one from our row up to the next, or one just above our row, which goes
 * with the row when its last key is reset.
 * @param {string} patch
 */
export function rowHasComments(patch) {
  const rows = patch.split(/^(?=-\s)/m)
  const endsInComment = (row = '') => /^\s*#/.test(row.trimEnd().split('\n').at(-1) ?? '')
  return rows.some(
    (row, at) =>
      /\bid["']?\s*:\s*["']?unloop(?![\w-])/.test(row) && (row.includes('#') || endsInComment(rows[at - 1])),
  )
}
