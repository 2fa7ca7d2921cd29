/** Registers our tools and guidance with the host. */
import type { Book } from '../book.ts'
import type { Part } from '../config/index.ts'
import { SourcebookError } from '../errors.ts'
import { promptOf, toolsOf } from '../features/index.ts'
import { withinLimit } from '../model-text.ts'
import { hostSchema } from '../schema.ts'
import type { Tool } from '../tool.ts'
import { probe } from './probes.ts'
import { callerOf, type Disposer, type HostContext, type ToolExecution } from './types.ts'

const PROMPT_ORDER: Record<Part, number> = { search: 105, knowledge: 106, attachments: 107, citations: 108 }

function definition(host: HostContext, book: Book, tool: Tool): object {
  return {
    name: tool.name,
    description: tool.description,
    parameters: hostSchema(tool.schema),
    timeoutMs: tool.timeoutMs?.(book),
    isConcurrencySafe: () => tool.concurrent,
    execute: (args: unknown, execution: ToolExecution) =>
      book.run(tool.name, args, {
        caller: callerOf(execution.agent?.session.header),
        signal: execution.signal,
        host: { context: host, execution },
      }),
    output: {
      schema: {},
      render: (_args: unknown, value: unknown) => [
        { type: 'text', text: withinLimit(tool.render(value)) },
        ...(tool.blocks?.(value) ?? []),
      ],
      presentationMeta: tool.meta && ((_args: unknown, value: unknown) => tool.meta?.(value)),
    },
    presentCall: tool.callCard,
    presentResult: (_args: unknown, result: { isError: boolean; meta?: unknown }) =>
      result.isError || result.meta === undefined ? undefined : tool.resultCard?.(result.meta),
  }
}

/**
 * Registers a part's tools, and says whether it did. If another plugin holds one of their names, the part is
 * switched off. A part with any other problem keeps its tools, so that the model is told what is wrong.
 */
export function registerTools(host: HostContext, book: Book, part: Part): boolean {
  const tools = toolsOf(part)
  const held = tools.map(({ name }) => name).filter((name) => host.tools.get(name))
  if (held.length > 0) {
    const advice = `Remove that plugin, or set ${part}.enabled to false.`
    book.problems.set(
      part,
      new SourcebookError('TOOL_NAME_TAKEN', `another plugin provides ${held.join(', ')}. ${advice}`),
    )
    return false
  }
  for (const tool of tools) host.tools.register(definition(host, book, tool))
  return true
}

/** Adds a part's guidance to the prompt of every agent under `scope`. */
export function addGuidance(scope: HostContext, part: Part): Disposer | undefined {
  const section = { name: `sourcebook:${part}`, order: PROMPT_ORDER[part], text: promptOf(part) }
  return probe(scope, 'systemPrompt')?.section(section)
}
