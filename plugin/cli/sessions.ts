/** `sourcebook sessions`: the host's session logs. */
import type { Command } from 'commander'
import type { RepairedLog, RepairReport } from '#native'
import { count } from '../model-text.ts'
import { sessionLine } from '../tools/kb-ingest-session.ts'
import { EXIT, invoke, plain } from './command.ts'

function describeLog({ path, status, systemNotices, pluginRows, backup, reason }: RepairedLog): string {
  const faults = [
    systemNotices > 0 && count(systemNotices, 'system-role notice'),
    pluginRows > 0 && count(pluginRows, 'filefix/files row'),
  ]
  const details = [faults.filter(Boolean).join(', '), backup && `backup: ${backup}`, reason]
  return [`${status.replace('_', ' ')}: ${path}`, ...details.filter(Boolean)].join('\n  ')
}

function describeRepair({ folder, checked, logs }: RepairReport): string {
  const having = (status: RepairedLog['status']): number => logs.filter((log) => log.status === status).length
  const poisoned = logs.length - having('unreadable')
  return [
    ...logs.map(describeLog),
    `Checked ${count(checked, 'log')} in ${folder}: ${poisoned} poisoned, ${having('repaired')} repaired.`,
    ...(having('poisoned') > 0 ? ['Nothing was changed. Stop DSH, then run this again with --write.'] : []),
  ].join('\n')
}

export function addSessionsCommands(program: Command): void {
  const sessions = program.command('sessions').description("list and repair the host's session logs")

  sessions
    .command('list', { isDefault: true })
    .description("list this workspace's sessions, last used first")
    .action((_options: unknown, command: Command) =>
      invoke(command, async ({ book, print, ...options }) => {
        const list = await book.withCall(options, (store, call) => store.listSessions({ offset: 0, limit: 1e9 }, call))
        print(list, () => plain(list.sessions.map((session) => sessionLine(session, list.allWorkspaces)).join('\n')))
        if (list.total === 0) process.exitCode = EXIT.negative
      }),
    )

  sessions
    .command('repair')
    .description('find the logs that dsh-file-fix left unloadable, in every workspace')
    .option('--write', 'rewrite them, keeping a backup beside each; DSH must be stopped')
    .action(({ write = false }: { write?: boolean }, command: Command) =>
      invoke(command, async ({ book, print, ...options }) => {
        const report = await book.withCall(options, (store, call) => store.repairSessions(write, call))
        print(report, () => plain(describeRepair(report)))
        if (report.logs.some(({ status }) => status === 'in_use' || status === 'failed')) {
          process.exitCode = EXIT.negative
        }
      }),
    )
}
