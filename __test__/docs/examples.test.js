// Runs the manual's examples, and holds its lists against the product.
//
// - `sh`: each `sourcebook` and `curl` line must succeed. Install commands are run by the rehearsal.
// - `js`: runs as a module, and a line `value // literal` is an assertion.
// - `json <tool>`: the arguments of a call that must succeed.
// - `yaml`: a profile patch whose configuration must be accepted.
import { exec, execFile } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { parse } from 'yaml'
import { parseConfig } from '../../plugin/config/index.ts'
import { CLI, sourcebook } from '../support/cli.js'
import { drawText, pdf } from '../support/documents.js'
import { startHost } from '../support/host.js'
import { cleanEnvironment, makeScratch, ROOT, writeFiles } from '../support/scratch.js'
import { compress, LogBuilder } from '../support/session-logs.js'
import { ALL_TOOLS } from '../support/tools.js'
import { json, startWeb } from '../support/web.js'

const PAGES = ['README.md', 'README.zh.md', 'CHANGELOG.md'].concat(
  readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
)
const read = (page) => readFileSync(join(ROOT, page), 'utf8')
const fencesOf = (page) =>
  Array.from(read(page).matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm), ([, language, tool, code]) => ({
    language,
    tool,
    code,
  }))
const commandsOf = (page, program) =>
  fencesOf(page).flatMap(
    ({ language, code }) => (language === 'sh' && code.match(new RegExp(`^${program} .*`, 'gm'))) || [],
  )

const FILES = {
  'notes/deploy.md': '# Deploy\n\nThe gateway listens on port 8443. 网关的端口是 8443。\n\nNever rm -rf.\n',
  'report.pdf': pdf([drawText('Quarterly report')]),
  'page.html': '<title>Post</title><p>A post.</p>',
  '名单.csv': Buffer.from('c3fbb5a5', 'hex'),
}

let web
beforeAll(async () => {
  web = await startWeb({
    'https://acme.example/pricing': '<p>Acme Pro costs $20 per month.<p>Acme 3.2 was released on March 5, 2026.',
    'https://releases.example/index.json': json({
      releases: [{ channel: 'stable', date: '2026-03-05', version: '3.2' }],
    }),
  })
  web.search = () => [{ url: 'https://acme.example/pricing', title: 'Pricing' }]
})
afterAll(() => web.close())

/** A workspace, a home and a past session that hold whatever the examples name. */
async function furnish(scratch) {
  const log = new LogBuilder({ id: 'session-3f2a91', cwd: scratch.workspace }).ask('Why?').answer('Because.')
  log.save(join(scratch.home, 'sessions'))
  writeFiles(scratch.workspace, { ...FILES, 'session.jsonl.zstd': compress(log.rows) })
  for (const folder of [join(scratch.root, 'node_modules'), join(scratch.home, 'knowledge')]) mkdirSync(folder)
  symlinkSync(ROOT, join(scratch.root, 'node_modules/dsh-sourcebook'), 'junction')
  const old = new DatabaseSync(join(scratch.home, 'knowledge/kb.sqlite'))
  old.exec('CREATE TABLE experiences (title, problem, solution, tags, source)')
  old.close()
  await sourcebook(scratch, ['add', 'notes'])
  const env = { ...cleanEnvironment(), ...web.env, DSH_HOME: scratch.home, DEEPSEEK_API_KEY: 'test-key' }
  return { cwd: scratch.workspace, env, shell: 'bash' }
}

const withAssertions = (code) =>
  `import assert from 'node:assert/strict'\n${code.replace(/^(\S.*?)(?: |\n)\/\/ (.+)$/gm, 'assert.deepEqual($1, $2)')}`

describe.each(PAGES)('%s', (page) => {
  const [fences, commands] = [fencesOf(page), commandsOf(page, 'sourcebook')]
  const examples = fences.filter(({ language, tool }) => language === 'js' || tool)

  if (examples.length + commands.length > 0) {
    test('its examples run', async () => {
      const scratch = makeScratch()
      try {
        const options = await furnish(scratch)
        const node = (...args) => promisify(execFile)(process.execPath, args, { ...options, shell: false })
        for (const { tool, code } of examples) {
          const run = tool ? node(CLI, 'call', tool, code) : node('--input-type=module', '--eval', withAssertions(code))
          await expect(run).resolves.toBeDefined()
        }
        for (const line of commands) {
          const command = line.replace('sourcebook', () => `'${process.execPath}' '${CLI}'`)
          await expect(promisify(exec)(command, options)).resolves.toBeDefined()
        }
      } finally {
        scratch.remove()
      }
    })
  }

  test('its configurations are accepted, and its links lead somewhere', () => {
    const rows = fences.filter(({ language }) => language === 'yaml').flatMap(({ code }) => parse(code))
    expect(rows.flatMap(({ config }) => [...parseConfig(config).mistakes.values()])).toEqual([])
    const anchorsOf = (target) =>
      Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\p{L}\d _-]/gu, '')
          .replaceAll(' ', '-'),
      )
    const broken = Array.from(read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)).filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
    })
    expect(broken.map(([link]) => link)).toEqual([])
  })
})

test('the curl examples run against the host', async () => {
  const host = await startHost({ files: FILES })
  try {
    const env = { ...cleanEnvironment(), DSH_URL: host.url, SESSION: await host.newSession() }
    const answers = []
    for (const line of commandsOf('docs/library.md', 'curl')) {
      answers.push(JSON.parse((await promisify(exec)(line, { cwd: host.workspace, env, shell: 'bash' })).stdout))
    }
    expect(answers).toMatchObject([{ hits: [] }, { name: 'report.pdf' }])
  } finally {
    await host.dispose()
  }
})

test('every tool, command and setting is in the manual, each setting with its default', async () => {
  const lacking = (page, names) => names.filter((name) => !read(page).includes(`\`${name}\``))
  const { stdout } = await sourcebook({ home: ROOT, workspace: ROOT }, ['--help'])
  expect(lacking('docs/command-line.md', stdout.match(/(?<=^ {2})(?!help)[a-z]+/gm))).toEqual([])
  expect(lacking('docs/tools.md', ALL_TOOLS)).toEqual([])
  for (const [group, defaults] of Object.entries(parseConfig({}).config)) {
    const rows = read('docs/configuration.md').split(`## \`${group}\``)[1].split('\n## ')[0].split('\n')
    const isListed = ([key, value]) =>
      rows.some((row) => row.split('|')[1]?.includes(`\`${key}\``) && row.split('|')[2].includes(String(value)))
    expect(Object.entries(defaults).filter((setting) => !isListed(setting))).toEqual([])
  }
})
