import { request } from 'node:http'
import { afterAll, beforeAll, expect, test } from '@jest/globals'
import { startHost } from '../support/host.js'

let host
beforeAll(async () => {
  host = await startHost({ flags: ['--trusted-host', 'dsh.example', '--trusted-host', 'fixed.example:8443'] })
})
afterAll(() => host?.dispose())

const statusOf = (url, method, headers) =>
  new Promise((resolve, reject) => {
    request(url, { method, headers: { 'content-type': 'application/json', ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end()
  })

test.each([
  [{}, true],
  [{ host: 'localhost:1' }, true],
  [{ host: '[::1]:1' }, true],
  [{ host: 'DSH.example:9', origin: 'http://dsh.example:9' }, true],
  [{ host: 'fixed.example:8443' }, true],
  [{ host: 'fixed.example:1' }, false],
  [{ host: 'other.example' }, false],
  [{ host: '127.0.0.1.example' }, false],
  [{ origin: 'https://other.example' }, false],
  [{ origin: 'null' }, false],
  [{ 'sec-fetch-site': 'cross-site' }, false],
])("our routes judge %j as the host's own API does", async (headers, admitted) => {
  const ours = await statusOf(`${host.api}/status`, 'GET', headers)
  const theirs = await statusOf(`${host.url}/api/session.list`, 'POST', headers)
  expect([ours, theirs !== 403]).toEqual([admitted ? 200 : 403, admitted])
})

test('an unknown route, method or session gets a coded error', async () => {
  const codeOf = async (path, method) => {
    const response = await fetch(`${host.api}/${path}`, { method })
    return [response.status, (await response.json()).error.code]
  }
  expect(await codeOf('nothing')).toEqual([404, 'NOT_FOUND'])
  expect(await codeOf('status', 'DELETE')).toEqual([405, 'METHOD_NOT_ALLOWED'])
  expect(await codeOf('status?sessionId=nobody')).toEqual([404, 'SESSION_NOT_FOUND'])
})

test('a turn runs, and the host prints no complaint of ours', async () => {
  const { tools } = await host.turn(await host.newSession(), 'Hello')
  expect(tools.map((tool) => tool.function.name)).not.toContain('web_search')
  expect(host.log).not.toContain('[sourcebook]')
})
