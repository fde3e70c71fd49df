/** What the browser half asks of the host's half. No route changes anything, and the host admits only a browser that is signed in. */
import { readFile } from 'node:fs/promises'
import { lostFromRow, lostFromSection } from './comments.js'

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
    state: async (_, query) => ({
      inForce: JSON.parse(engine.config),
      isModeOverridden: Boolean(process.env.DSH_UNLOOP_MODE?.trim()),
      ...mistakes(query.get('language') ?? 'en'),
    }),
    comments: async (request) => commentsLostTo(ctx, await request.json()),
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
      methods: ['GET', 'POST'],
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
 * Reads the file anew, since a comment may have been written while the page was open.
 * @param {Context} ctx
 * @param {import('./client/types.js').Edit[]} edits
 */
async function commentsLostTo(ctx, edits) {
  const settings = ctx.get('settings')
  const text = await readFile(settings.documentPath, 'utf8').catch(() => '')
  if (!ctx.get('configEditor')) return lostFromSection(text, edits)
  const { user } = settings.describe().find((/** @type {{ns: string}} */ { ns }) => ns === 'unloop')
  const left = new Set(Object.keys(user))
  for (const { op, path } of edits) left[op === 'set' ? 'add' : 'delete'](path[0])
  return lostFromRow(text, left.size === 0)
}
