/** Both uses of a tool's one schema: checking arguments, and describing them to the model. */
import * as z from 'zod'
import { SourcebookError } from './errors.ts'

/** The JSON Schema keywords that every host understands. With any other, Code Mode types the tool as `unknown`. */
export interface HostSchema {
  type?: string
  description?: string
  enum?: unknown[]
  const?: unknown
  default?: unknown
  properties?: Record<string, HostSchema>
  required?: string[]
  items?: HostSchema
  oneOf?: HostSchema[]
}

type FullSchema = Omit<HostSchema, 'type'> & { type?: string | string[]; anyOf?: HostSchema[] }

function narrow(schema: FullSchema): HostSchema {
  const { type, properties, items } = schema
  const choices = Array.isArray(type) ? type.map((one) => ({ type: one })) : (schema.anyOf ?? schema.oneOf)
  const kept: HostSchema = {
    type: Array.isArray(type) ? undefined : type,
    description: schema.description,
    enum: schema.enum,
    const: schema.const,
    default: schema.default,
    properties: properties && Object.fromEntries(Object.entries(properties).map(([key, one]) => [key, narrow(one)])),
    required: schema.required,
    items: items && narrow(items),
    oneOf: choices?.map(narrow),
  }
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined))
}

/** The schema that the model sees. Ranges and patterns are left out, so say the useful ones in a description. */
export function hostSchema(schema: z.ZodType): HostSchema {
  return narrow(z.toJSONSchema(schema, { io: 'input' }) as FullSchema)
}

/** Every fault on one line, each with its path. */
export function describeIssues(error: z.ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ')
}

function mapDeep(value: unknown, key: (name: string) => string, text: (value: string) => string): unknown {
  if (typeof value === 'string') return text(value)
  if (Array.isArray(value)) return value.map((item) => mapDeep(item, key, text))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [key(name), mapDeep(item, key, text)]))
}

const same = (text: string): string => text

/** Checks arguments. A top-level `null` counts as absent, as models mean it; half a surrogate pair becomes U+FFFD. */
export function parseArguments<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const given = input ?? {}
  const isRecord = typeof given === 'object' && !Array.isArray(given)
  const parsed = schema.safeParse(
    isRecord ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) : given,
  )
  if (parsed.error) throw new SourcebookError('INVALID_ARGS', `${describeIssues(parsed.error)}.`)
  return mapDeep(parsed.data, same, (text) => text.toWellFormed()) as z.output<Schema>
}

type CamelKey<Key> = Key extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<CamelKey<Tail>>}` : Key

/** A type with every key, at any depth, in camelCase. */
export type CamelCased<T> = T extends readonly (infer Item)[]
  ? CamelCased<Item>[]
  : T extends object
    ? { [Key in keyof T as CamelKey<Key>]: CamelCased<T[Key]> }
    : T

/** Arguments are snake_case; the engine's requests are camelCase. */
export function camelCased<T>(value: T): CamelCased<T> {
  const camel = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
  return mapDeep(value, camel, same) as CamelCased<T>
}
