/** Arguments that several knowledge tools share. */
import * as z from 'zod'

export const KINDS = ['doc', 'web', 'experience', 'session'] as const

export const pathArgument = z.string().min(1).max(8192)
export const offsetArgument = z.int().min(0).max(0x7fff_ffff)

/** A list of up to `most` strings. Models often send one string instead, which `split` then parts. */
export function listArgument(most: number, split = (text: string): string[] => [text]): z.ZodType<string[]> {
  return z.preprocess((value) => (typeof value === 'string' ? split(value) : value), z.array(z.string()).max(most))
}
