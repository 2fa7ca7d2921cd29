#!/usr/bin/env node
/** The `sourcebook` command. */
import { Command, CommanderError } from 'commander'
import manifest from '../package.json' with { type: 'json' }
import { addAuditCommands } from './cli/audit.ts'
import { addCallCommand } from './cli/call.ts'
import { EXIT, plain } from './cli/command.ts'
import { addExtractCommands } from './cli/extract.ts'
import { addKnowledgeCommands } from './cli/knowledge.ts'
import { addSessionsCommands } from './cli/sessions.ts'
import { addUpkeepCommands } from './cli/upkeep.ts'
import { describeError } from './errors.ts'

const program = new Command('sourcebook')
  .description("Sourcebook's knowledge base and tools, without the host.")
  .version(manifest.version)
  .option('--json', 'print JSON')
  .option('--home <folder>', 'DSH_HOME (default: that variable, then ~/.dsh)')
  .option('--config <file>', "a JSON file with the plugin's configuration")
  .configureHelp({ showGlobalOptions: true })
  .addHelpText(
    'after',
    '\nExit codes: 0 done, 1 nothing found or a check failed, 2 wrong usage, 3 error, 130 interrupted.',
  )
  .exitOverride()

addKnowledgeCommands(program)
addExtractCommands(program)
addAuditCommands(program)
addSessionsCommands(program)
addUpkeepCommands(program)
addCallCommand(program)

function exitCodeOf(code: string): number {
  if (code.endsWith('ABORTED')) return EXIT.interrupted
  return /^UNKNOWN_TOOL$|INVALID_(ARGS|CONFIG)$/.test(code) ? EXIT.usage : EXIT.failure
}

// A reader that leaves early, as `head` does, is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  await program.parseAsync()
} catch (thrown) {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? 0 : EXIT.usage
  } else {
    const error = describeError(thrown)
    if (program.opts<{ json?: boolean }>().json) console.log(JSON.stringify({ error }, null, 2))
    console.error(plain(error.message))
    process.exitCode = exitCodeOf(error.code)
  }
}
