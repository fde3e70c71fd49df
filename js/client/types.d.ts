/** The parts of the host's web client that the browser half touches. */
import type { ComponentType } from 'react'
import type { SessionEvent } from '../host-types.js'
import type { ConfigSchema } from '../schema-types.js'

export type Values = Record<string, unknown>
export type ConfigProblem = { key: string | null; message: string }
export type Translate = (key: string, values?: Values) => string
/** The arguments of `Translate`, for a text that is chosen before it is shown. */
export type Phrase = [key: string, values?: Values]
export type Answer<T> = { ok: true; value: T } | { ok: false; error: { message: string } }
export type Edit = { op: 'set'; path: string[]; value: unknown } | { op: 'unset'; path: string[] }

/** One plugin's settings: `user` is what was saved, `base` what lies beneath it, and `value` the result. */
export interface Section {
  ns: string
  value: Values
  base?: Values
  user?: Values
}

/** What the guard runs on, and what it was given in vain. */
export interface GuardState {
  inForce: Values
  isModeOverridden: boolean
  problems: ConfigProblem[]
  /** Patterns that match no tool. */
  unmatched: ConfigProblem[]
  /** Mistakes in DSH's files, in English. */
  ignored: string[]
}

export interface Remote {
  $on(event: 'settings/document-updated', listener: (namespace: string) => void): () => void
  settings: {
    describe(): Promise<Answer<{ writable: boolean; namespaces: Section[] }>>
    mutate(namespace: string, edits: Edit[], revision: undefined): Promise<Answer<Section>>
  }
}

export interface SettingsHost {
  schema(): Promise<ConfigSchema>
  state(): Promise<GuardState>
  check(values: Values): Promise<{ config: Values; problems: ConfigProblem[] }>
  describe(): Promise<{ writable: boolean; namespaces: Section[] }>
  commentsLostTo(edits: Edit[]): Promise<string[]>
  save(edits: Edit[]): Promise<unknown>
  watch(listener: () => void): () => void
}

/** What Chat reads of a `Loop` of src/account/record.rs. Its cost may be unknown. */
export interface LoopRecord {
  id: number
  start: number
  end: number
  kind: string
  excerpt: string
  requests?: number
  tokens?: number
  estimatedTokens?: number
  did: Record<'waits' | 'notices' | 'folds' | 'refusals' | 'cuts' | 'stops', number>
  ending: 'recovered' | 'stopped' | 'ran-on' | null
}

export type ChatEvent = SessionEvent & { time: number }

export interface EventLocation {
  turn?: { turn: number; steps: { step: number }[] }
  step?: { step: number }
}

export type ViewNode = Values & { visibility: 'visible' | 'hidden'; data?: any }

/** Turns session events into the nodes of a view. */
export interface NodeDefinition<State> {
  kind: string
  target: 'chat'
  match(event: ChatEvent): { id: string; role: 'start' } | null
  start(
    context: unknown,
    match: { event: ChatEvent; location: EventLocation },
    reader: { previous(kind: string): { state: State } | undefined },
  ): State
  update(context: { state: State }): State
  buildViewNode(context: {
    key: string
    id: string
    state?: State
    current?: Map<string, ViewNode | null>
  }): ViewNode | null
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
