/** The parts of DSH that the plugin touches. The host's own typings cannot be imported by a linked install. */

export interface Block {
  type: string
  text?: string
  /** A call has these three. */
  id?: string
  name?: string
  arguments?: string
  /** Up to log format v3, a tool's result is a block that holds blocks. */
  content?: readonly Block[]
}

export interface Message {
  id: string
  role: string
  content: readonly Block[]
  source: { kind: string; plugin?: string; form?: string; summary?: string; senderSessionId?: string }
}

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: any
  sourceEventSeqs?: number[]
  surfaceOp?: 'append' | { op: 'replace' }
}

export interface Session {
  id: string
  header: { version: number; cwd?: string; origin?: string; parentSession?: string }
  surface: { nodes: readonly number[] }
  eventAt(seq: number): SessionEvent | undefined
  snapshotEvents(): readonly SessionEvent[]
  requestHeader(): { config: { maxTokens?: number }; adapterDefaults?: Record<string, boolean> } | undefined
  requestContext(): { contextWindow?: number } | undefined
  append(type: string, data: unknown, options?: object): SessionEvent
}

export interface Agent {
  session: Session
  status: string
  inbox: { nextStep: readonly Message[]; nextTurn: readonly Message[]; remove(id: string): boolean }
  inject(message: Message): void
  steer(message: Message): void
}

export interface FailedRequest {
  agent: Agent
  turn: number
  step: number
  provider: string
  failure: { code: string; message: string }
}

export interface RequestOptions {
  sessionId?: string
  purpose?: string
  provider: string
  model: string
  reasoningEffort?: string
  signal?: AbortSignal
}

export interface Execution {
  agent?: Agent
  name: string
  /** Parsed JSON, or the raw string if the model's JSON was malformed. */
  arguments: unknown
  /** Set if a program made the call. */
  parent?: unknown
}

export interface Usage {
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
  totalTokens?: number
}

export interface Chunk {
  type: string
  text?: string
  argumentsDelta?: string
  index?: number
  blockType?: string
  block?: Block
  usage?: Usage
  /** What the provider needs back with the reply, such as the signature of its thinking. */
  replayState?: { response: object; blocks?: unknown[] }
  reason?: { kind: string; failure?: { code: string; message: string } }
}

export interface Events {
  'agent/disposed'(payload: { agent: Agent }): void
  'agent/pre-step'<Decision extends { kind: string; messages?: Message[] }>(
    payload: { agent: Agent; signal: AbortSignal },
    next: () => Promise<Decision>,
  ): Promise<Decision>
  'agent/request-error'(payload: FailedRequest, next: () => unknown): unknown
  'llm/stream'(options: RequestOptions, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>
  'loader/volatile-update'(): void
  'session/event'(session: Session, event: SessionEvent): void
  'tools/post-execute'<Decision extends { kind: string; feedback?: Block[]; additionalContexts?: Message[] }>(
    execution: Execution,
    result: { content: readonly Block[]; isError: boolean },
    next: () => Promise<Decision>,
  ): Promise<Decision>
}

export interface Context {
  /** The profile's folder. */
  baseUrl?: string
  logger: Record<'info' | 'warn' | 'debug', (format: string, ...values: unknown[]) => void>
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  tools: {
    guard(check: (execution: Execution) => string | undefined): unknown
    schemas(agent?: Agent): { name: string }[]
  }
  commands: {
    register(command: {
      name: string
      description: string
      input: { hint: string }
      handler(invocation: { agent: Agent; rawInput: string }): { kind: 'success' | 'error'; text: string }
    }): unknown
  }
  /** `register` is there up to DSH 0.1.5. */
  settings: {
    register?(
      namespace: string,
      schema: Schema,
      options: { base: unknown },
    ): { get(): unknown; watch(listener: () => void): unknown }
  }
  connection: {
    fetch: {
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): unknown
    }
  }
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): unknown
  parallel(name: string, ...values: unknown[]): Promise<void>
  get(service: string): any
  inject(services: string[], callback: (ctx: Context) => void): unknown
  effect(setUp: () => () => void): unknown
}

export interface StandardSchema {
  '~standard': { version: number; vendor: string; validate(value: unknown): { value: unknown } }
}

export interface Schema extends StandardSchema {
  default(value: unknown): Schema
  /** Not there up to DSH 0.1.5. */
  volatile?(): Schema
}

export interface Schemastery {
  any(): Schema
}
