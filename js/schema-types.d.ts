/** The shape of the JSON Schema that the addon derives from its config type. */

export type Language = 'en' | 'zh'

export interface Property {
  type: 'boolean' | 'integer' | 'number' | 'string' | 'array' | 'object'
  title: string
  description: string
  default?: unknown
  enum?: string[]
  minimum?: number
  maximum?: number
  'x-zh': [title: string, description: string]
  /** The names of the values of `enum`, in their order. */
  'x-labels'?: Record<Language, string[]>
  'x-main'?: boolean
  'x-group'?: string
}

export interface ConfigSchema {
  description: string
  properties: Record<string, Property>
  'x-groups': Record<string, Record<Language, string>>
}
