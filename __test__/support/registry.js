// A loopback npm registry that serves the given tarballs and nothing else.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

/** Resolves with the registry's `url`, the package names `downloaded` so far, and `close`. */
export async function startRegistry(tarballs) {
  const packages = new Map(
    tarballs.map((path) => {
      const bytes = readFileSync(path)
      const manifest = JSON.parse(execFileSync('tar', ['-xzOf', '-', 'package/package.json'], { input: bytes }))
      return [manifest.name, { manifest, bytes }]
    }),
  )
  const downloaded = []
  const server = createServer((request, response) => {
    const [, name, file] = request.url.split('/')
    if (!packages.has(name)) return response.writeHead(404).end('{}')
    const { manifest, bytes } = packages.get(name)
    if (file) {
      downloaded.push(name)
      return response.end(bytes)
    }
    const { version } = manifest
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`
    const versions = {
      [version]: { ...manifest, dist: { tarball: `${url}${name}/-/${name}-${version}.tgz`, integrity } },
    }
    response.writeHead(200, { 'content-type': 'application/json' })
    response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions, time: { [version]: new Date(0) } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}/`
  return { url, downloaded, close: () => server.close().closeAllConnections() }
}
