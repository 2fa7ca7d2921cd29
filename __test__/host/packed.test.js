// The three jobs, from the tarball that `npm pack` makes, in a fresh DSH home.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { installHost } from '../support/host.js'
import { callInNode } from '../support/node.js'
import { ROOT } from '../support/scratch.js'
import { ALL_TOOLS, toolNamesOf } from '../support/tools.js'

const filler = (topic) => Array.from({ length: 38 }, (_, n) => `Step ${n} of the ${topic} routine needs no attention.`)
const runbook = [
  '# Runbook',
  ...filler('morning'),
  '## 端口',
  '网关的监听端口已改成 8443。',
  '## Evening',
  ...filler('evening'),
]

let host
let session
beforeAll(async () => {
  host = await installHost({ plugins: [], files: { 'notes/runbook.md': runbook.join('\n'), 'notes/.env': 'TOKEN=1' } })
  const tarball = execSync(`npm pack --ignore-scripts --silent --pack-destination "${host.root}"`, { cwd: ROOT })
  await host.dsh('plugin', '--profile', 'web', 'add', join(host.root, tarball.toString().trim()))
  await host.start()
  session = await host.newSession()
})
afterAll(() => host?.dispose())

test('the model imports a folder and finds a passage with the right lines', async () => {
  expect(await host.callTool(session, 'kb_add', { path: 'notes' })).toMatch(/\.env/)
  const { hits } = await (await fetch(`${host.api}/search?q=监听端口&sessionId=${session}`)).json()
  const [{ path, startLine, endLine, text }] = hits
  expect([path, text.trimEnd()]).toEqual(['notes/runbook.md', runbook.slice(startLine - 1, endLine).join('\n')])
  expect(text).toContain('8443')
  const shown = await host.callTool(session, 'kb_search', { query: '监听端口' })
  expect(shown).toContain(`notes/runbook.md:${startLine}-${endLine}`)
  expect(shown).toContain('网关的监听端口已改成 8443。')
})

test('its citation of that passage is checked against what it read', async () => {
  const check = (quote) =>
    host.callTool(session, 'check_citations', { answer: `文档写道：“${quote}”（notes/runbook.md:41）` })
  expect(await check('网关的监听端口已改成 8443')).toMatch(/quoted/)
  expect(await check('网关的监听端口已改成 9443')).toMatch(/mismatch/)
})

test('it runs a search that keeps only the allowed domains', async () => {
  // Names under `.localhost` are refused before any look-up, so no page is fetched.
  host.model.search = () => [
    { url: 'https://docs.acme.localhost/ports?utm_source=feed', title: 'Ports', excerpt: 'Acme listens on 8443.' },
    { url: 'https://blog.other.localhost/acme', title: 'Rumours', excerpt: 'Acme listens on 1.' },
  ]
  const shown = await host.callTool(session, 'verified_search', {
    query: 'acme port',
    allowed_domains: ['acme.localhost'],
  })
  expect(host.model.searches[0].tools[0].allowed_domains).toEqual(['acme.localhost'])
  expect(shown).toContain('https://docs.acme.localhost/ports')
  expect(shown).not.toMatch(/other\.localhost|utm_source/)
})

test('it is told of an upload, and reads it', async () => {
  const upload = await fetch(`${host.api}/attachments?sessionId=${session}&name=纪要.txt`, {
    method: 'POST',
    body: '周三前完成迁移。\n',
  })
  const { attachmentId } = await upload.json()
  const { messages } = await host.turn(session, 'Read the file.')
  expect(messages.filter(({ role }) => role === 'user').map(({ content }) => content)).toContainEqual(
    expect.stringContaining(attachmentId),
  )
  expect(await host.callTool(session, 'read_attachment', { attachment_id: attachmentId })).toContain('周三前完成迁移。')
})

test('with the plugin removed, the session resumes and the data stays', async () => {
  await host.stop()
  await host.dsh('plugin', '--profile', 'web', 'remove', 'dsh-sourcebook')
  await host.start()
  const request = await host.turn(session, 'Still there?')
  expect(JSON.stringify(request.messages)).toContain('周三前完成迁移。')
  expect(toolNamesOf(request).filter((name) => ALL_TOOLS.includes(name))).toEqual([])
  expect(existsSync(join(host.home, 'sourcebook/sourcebook.sqlite'))).toBe(true)
})

test("a later host upgrades that session's log whole", async () => {
  await host.stop()
  const { version, events } = await callInNode('support/later-hosts.js', 'upgradeSession', [
    join(host.home, 'sessions'),
    session,
  ])
  expect(version).toBe(3)
  expect(events.filter(({ type }) => type === 'tool/result')).toHaveLength(6)
  expect(JSON.stringify(events.filter(({ type }) => type === 'user/message'))).toContain('纪要.txt')
})
