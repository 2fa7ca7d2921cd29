import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals'
import { ask, filesAfter, railOf, routeOf, textOf, upload } from '../support/attachments.js'
import { startHost } from '../support/host.js'
import { until } from '../support/scratch.js'

const LIMITS = { maxFileBytes: 400_000, maxFilesPerBatch: 4, maxBatchBytes: 1_000_000 }

let host
beforeAll(async () => {
  host = await startHost({ config: { attachments: LIMITS } })
})
afterAll(() => host?.dispose())

const namesAfter = (request, text) => filesAfter(request, text).map(({ name }) => name)
const prompt = (sessionId, text) =>
  host.rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
const requestWith = (text) =>
  until(text, () => host.model.requests.find(({ messages }) => messages.some((one) => textOf(one) === text)))
const withdraw = (sessionId, id) => ask(routeOf(host, sessionId, id), { method: 'DELETE' })
const announce = (sessionId, files) =>
  ask(routeOf(host, sessionId, 'batch'), { method: 'POST', body: JSON.stringify({ files }) })

/** Starts a turn that the model does not finish until the returned function is called. */
async function keepBusy(sessionId) {
  const { promise, resolve } = Promise.withResolvers()
  const text = `Busy in ${sessionId}`
  host.model.script.push(() => promise)
  await prompt(sessionId, text)
  await requestWith(text)
  return () => resolve({ text: 'Free.' })
}

async function queuedId(sessionId, text) {
  const inserted = (await host.events(sessionId)).flatMap(({ data }) => data.inserted ?? [])
  return inserted.find(({ content }) => content[0].text === text).id
}

describe('uploads and downloads', () => {
  test('a file goes with the next message only, and the model reads it', async () => {
    const session = await host.newSession()
    const name = '第3季度 "终稿" 100%.txt'
    const file = await upload(host, session, name, 'first line\r\n第二行\r\n')
    expect(file).toMatchObject({ status: 200, name, size: 23, mediaType: 'text/plain' })

    const id = file.attachmentId
    expect(filesAfter(await host.turn(session, 'One'), 'One')).toEqual([
      { attachment_id: id, name, type: 'text/plain', size: 23, lines: 2 },
    ])
    expect(filesAfter(await host.turn(session, 'Two'), 'Two')).toEqual([])
    expect(await host.callTool(session, 'read_attachment', { attachment_id: id })).toContain('first line\r\n第二行\r\n')
    expect(await host.callTool(session, 'list_attachments', {})).toContain(id)

    const notice = (await host.events(session)).find(({ data }) => data.source?.plugin === 'dsh-sourcebook')
    expect(notice.data.source).toEqual({
      kind: 'plugin',
      plugin: 'dsh-sourcebook',
      form: 'notice',
      summary: `📎 ${name}`,
    })
    const steps = host.log.matchAll(new RegExp(`^\\[sourcebook:attachments] \\S+ \\+\\d+ms ${id} (\\w+)`, 'gm'))
    expect([...steps].map(([, step]) => step)).toEqual(['receiving', 'received', 'stored', 'examined', 'delivered'])
  })

  test('a download has the same bytes and name, whole or by range, and is never inline', async () => {
    const session = await host.newSession()
    const [name, bytes] = ['第3季度 "终稿" (100%).html', randomBytes(300_000)]
    const url = routeOf(host, session, (await upload(host, session, name, bytes)).attachmentId)
    const whole = await fetch(url)
    expect(Buffer.from(await whole.arrayBuffer()).equals(bytes)).toBe(true)
    const [, exact] = /^attachment; filename="[^"]+"; filename\*=UTF-8''([\w%.-]+)$/.exec(
      whole.headers.get('content-disposition'),
    )
    expect([decodeURIComponent(exact), whole.headers.get('x-content-type-options')]).toEqual([name, 'nosniff'])
    expect((await fetch(url, { method: 'HEAD' })).headers.get('content-length')).toBe('300000')

    for (const [range, status, expected] of [
      ['bytes=10-19', 206, bytes.subarray(10, 20)],
      ['bytes=299990-400000', 206, bytes.subarray(299_990)],
      ['bytes=-5', 206, bytes.subarray(-5)],
      ['bytes=300000-', 416, Buffer.alloc(0)],
      ['bytes=-0', 416, Buffer.alloc(0)],
      ['bytes=0-1,5-6', 200, bytes],
    ]) {
      const part = await fetch(url, { headers: { range } })
      expect([range, part.status, Buffer.from(await part.arrayBuffer()).equals(expected)]).toEqual([
        range,
        status,
        true,
      ])
    }
  })

  test('withdrawing a file leaves the same bytes to others, and a sent file stays', async () => {
    const [mine, theirs] = [await host.newSession(), await host.newSession()]
    const [unsent, sent] = [await upload(host, mine, 'a.txt', 'shared'), await upload(host, theirs, 'b.txt', 'shared')]
    await host.turn(theirs, 'Sent')
    expect((await withdraw(theirs, unsent.attachmentId)).code).toBe('NOT_FOUND')
    expect((await withdraw(mine, unsent.attachmentId)).status).toBe(200)
    expect((await withdraw(theirs, sent.attachmentId)).code).toBe('ALREADY_SENT')
    expect(filesAfter(await host.turn(mine, 'Nothing'), 'Nothing')).toEqual([])
    expect(await (await fetch(routeOf(host, theirs, sent.attachmentId))).text()).toBe('shared')
  })

  test('limits hold for bare requests, with or without a length, and refuse a batch whole', async () => {
    const session = await host.newSession()
    const chunked = (size) => new Blob([Buffer.alloc(size, 1)]).stream()
    expect((await upload(host, session, 'empty', '')).code).toBe('EMPTY')
    expect(await upload(host, session, 'big', Buffer.alloc(400_001))).toMatchObject({ status: 413, code: 'TOO_LARGE' })
    expect((await upload(host, session, 'big', chunked(3_000_000))).code).toBe('TOO_LARGE')
    const five = Array.from({ length: 5 }, (_, index) => ({ name: `${index}`, size: 1 }))
    expect((await announce(session, five)).code).toBe('TOO_MANY')

    for (const name of ['a', 'b']) expect((await upload(host, session, name, chunked(400_000))).status).toBe(200)
    expect((await upload(host, session, 'c', chunked(200_001))).code).toBe('TOO_LARGE')
    const racers = await Promise.all(five.map(({ name }) => upload(host, session, name, name)))
    expect(racers.filter(({ code }) => code === 'TOO_MANY')).toHaveLength(3)
    expect(await railOf(host, session)).toHaveLength(4)
  })

  test('a request needs a session that exists', async () => {
    expect((await upload(host, 'nobody', 'a.txt', 'a')).code).toBe('SESSION_NOT_FOUND')
    const { attachmentId } = await upload(host, await host.newSession(), 'a.txt', 'a')
    expect((await ask(`${host.api}/attachments/${attachmentId}`)).code).toBe('SESSION_NOT_FOUND')
  })
})

describe('messages', () => {
  test('a message sent during an upload waits for it, and says what did not arrive', async () => {
    const session = await host.newSession()
    const { ids } = await announce(session, [
      { name: 'slow.txt', size: 8 },
      { name: 'late.txt', size: 4 },
    ])
    const [slow, broken] = [new PassThrough(), new PassThrough()]
    for (const body of [slow, broken]) body.write('half')
    const uploads = [
      upload(host, session, 'slow.txt', slow, { id: ids[0] }),
      upload(host, session, 'broken.txt', broken),
    ]
    await until('both uploads', () => host.log.includes('"broken.txt"') && host.log.includes('"slow.txt"'))
    await prompt(session, 'Early')
    await upload(host, session, 'after.txt', 'for the next message')
    await upload(host, session, 'late.txt', 'late', { id: ids[1] })
    broken.destroy(new Error('unplugged'))
    slow.end('done')
    await Promise.allSettled(uploads)

    const request = await requestWith('Early')
    expect(namesAfter(request, 'Early')).toEqual(['slow.txt', 'late.txt'])
    expect(request.messages.map(textOf).join()).toContain('"broken.txt" is not here')
    expect(await railOf(host, session)).toEqual(['after.txt'])
  })

  test('queued messages keep their own files through an edit, and a removed one gives its files back', async () => {
    const session = await host.newSession()
    const finish = await keepBusy(session)
    for (const name of ['first', 'second', 'dropped']) {
      await upload(host, session, `${name}.txt`, name)
      await prompt(session, `Queued ${name}`)
    }
    await upload(host, session, 'unsent.txt', 'unsent')
    const update = async (text, action) =>
      host.rpc('session.updateQueue', { sessionId: session, itemId: await queuedId(session, text), action })
    await update('Queued first', { kind: 'edit', content: [{ type: 'text', text: 'Edited first' }] })
    await update('Queued dropped', { kind: 'remove' })
    finish()

    const request = await requestWith('Queued second')
    expect(namesAfter(request, 'Edited first')).toEqual(['first.txt'])
    expect(namesAfter(request, 'Queued second')).toEqual(['second.txt'])
    expect(await railOf(host, session)).toEqual(['dropped.txt', 'unsent.txt'])
  })

  test('a session reaches its own files and its ancestors, and no others', async () => {
    const [parent, stranger] = [await host.newSession(), await host.newSession()]
    const fork = async (sessionId) => (await host.rpc('session.fork', { sessionId })).sessionId
    const file = await upload(host, parent, 'heirloom.txt', 'an heirloom')
    await host.turn(parent, 'Keep this')
    const grandchild = await fork(await fork(parent))
    const own = await upload(host, grandchild, 'own.txt', 'only mine')
    const read = (session, id) => host.callTool(session, 'read_attachment', { attachment_id: id })

    expect(await read(grandchild, file.attachmentId)).toContain('an heirloom')
    expect(await host.callTool(grandchild, 'list_attachments', {})).toMatch(/heirloom\.txt[^]*own\.txt/)
    for (const id of [file.attachmentId, file.sha256, file.name]) expect(await read(stranger, id)).toMatch(/NOT_FOUND/)
    expect((await fetch(routeOf(host, parent, own.attachmentId))).status).toBe(404)
  })

  test('an agent without our tools is told where the bytes are', async () => {
    const session = await host.newSession('minimal')
    await upload(host, session, 'plain.txt', 'plain words')
    const request = await host.turn(session, 'Minimal')
    expect(readFileSync(filesAfter(request, 'Minimal')[0].path, 'utf8')).toBe('plain words')
    expect(JSON.stringify(request)).not.toContain('read_attachment')
  })
})

describe('tools', () => {
  test('pages of emoji fit the host, are well formed, and join to the original', async () => {
    const session = await host.newSession()
    const original = `a${'😀'.repeat(30_000)}`
    const { attachmentId } = await upload(host, session, `${'长'.repeat(100)}.txt`, original)
    let joined = ''
    for (let offset = 0; !Number.isNaN(offset);) {
      const shown = await host.callTool(session, 'read_attachment', { attachment_id: attachmentId, offset, limit: 1e6 })
      expect(shown.isWellFormed() && Buffer.byteLength(shown) < 48_000).toBe(true)
      joined += /<source[^>]*>\n([^]*)\n<\/source>$/.exec(shown)[1]
      offset = Number(/^More follows: continue with offset=(\d+)/.exec(shown)?.[1])
      expect(readFileSync(join(host.workspace, JSON.parse(/workspace, at (".*")/.exec(shown)[1])), 'utf8')).toBe(
        original,
      )
    }
    expect(joined).toBe(original)
  })

  test('place_attachment copies into the workspace', async () => {
    const session = await host.newSession()
    const { attachmentId: id } = await upload(host, session, 'data.bin', Buffer.from([0, 1, 2]))
    expect(await host.callTool(session, 'read_attachment', { attachment_id: id })).toContain('place_attachment')
    await host.callTool(session, 'place_attachment', { attachment_id: id, target_path: 'in/' })
    expect([...readFileSync(join(host.workspace, 'in/data.bin'))]).toEqual([0, 1, 2])
  })
})

test('after a kill, rails, queued files and downloads are still there; a read-only session writes nothing', async () => {
  const own = await startHost({ env: { DSH_PERMISSION_MODE: 'read-only' } })
  try {
    const session = await own.newSession()
    const sent = await upload(own, session, 'sent.txt', 'sent\n'.repeat(20_000))
    await own.turn(session, 'Before')
    own.model.script.push(() => new Promise(() => {}))
    for (const text of ['Stuck', 'Queued']) {
      if (text === 'Queued') await upload(own, session, 'queued.txt', 'queued')
      await own.rpc('session.prompt', { sessionId: session, mode: 'queue', content: [{ type: 'text', text }] })
    }
    await upload(own, session, 'waiting.txt', 'waiting')
    await until('the stuck turn', () => own.model.script.length === 0)
    await own.stop('SIGKILL')
    await own.start()

    expect(await (await fetch(routeOf(own, session, sent.attachmentId))).text()).toHaveLength(100_000)
    await own.turn(session, 'After')
    const request = await until('the last message', () =>
      own.model.requests.find((one) => filesAfter(one, 'After').length),
    )
    // Whether the host itself kept the queued message depends on when it last wrote its log.
    expect([...namesAfter(request, 'Queued'), ...namesAfter(request, 'After')].slice(-2)).toEqual([
      'queued.txt',
      'waiting.txt',
    ])

    const reader = await own.newSession()
    const args = { attachment_id: (await upload(own, reader, 'long.txt', 'long\n'.repeat(20_000))).attachmentId }
    expect(await own.callTool(reader, 'read_attachment', args)).toContain('long\nlong')
    expect(await own.callTool(reader, 'place_attachment', { ...args, target_path: 'x' })).toMatch(/SANDBOX_DENIED/)
    expect(['x', '.sourcebook'].filter((name) => existsSync(join(own.workspace, name)))).toEqual([])
    expect(own.log).not.toContain('[sourcebook]')
  } finally {
    await own.dispose()
  }
})
