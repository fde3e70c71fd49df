/** The parts of the host's web client that the browser half touches. */
import type { ComponentType } from 'react'
import type { SessionEvent } from '../host-types.js'

export type Values = Record<string, unknown>
export type Translate = (key: string, values?: Values) => string
export type Answer<T> = { ok: true; value: T } | { ok: false; error: { message: string } }
export type Edit = { op: 'set'; path: string[]; value: unknown } | { op: 'unset'; path: string[] }

/** One plugin's settings: `user` is what was saved, `base` what lies beneath it, and `value` the result. */
export interface Section {
  ns: string
  value: Values
  base?: Values
  user?: Values
}

export interface Remote {
  $on(event: 'settings/document-updated', listener: (namespace: string) => void): () => void
  settings: {
    describe(): Promise<Answer<{ writable: boolean; namespaces: Section[] }>>
    mutate(namespace: string, edits: Edit[], revision: undefined): Promise<Answer<Section>>
  }
}

/** Turns session events into the nodes of a view. */
export interface NodeDefinition<State> {
  kind: string
  target: 'chat'
  match(event: SessionEvent): { id: string; role: 'start' } | null
  start(context: unknown, match: { event: SessionEvent }): State
  update(context: { state: State }): State
  buildViewNode(context: {
    key: string
    id: string
    state?: State
    current?: Map<string, object | null>
  }): object | null
}

export interface ClientContext {
  locale: { register(namespace: string, texts: object): () => void; bind(namespace: string): Translate }
  remote: Remote
  slots: {
    inject(slot: string, register: () => unknown): unknown
    register(entry: { name: string } & Values, component: ComponentType<any>): unknown
  }
  uiConversation: {
    events: {
      register(definition: NodeDefinition<any>): unknown
      entries(): NodeDefinition<unknown>[]
      subscribe(listener: () => void): () => void
    }
  }
  effect(setUp: () => () => void): unknown
  inject(services: string[], callback: (ctx: ClientContext) => void): unknown
}
