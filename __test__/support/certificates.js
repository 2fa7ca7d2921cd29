// A certificate authority made for one test run, which signs for whatever name is asked of it.
import { generateKeyPairSync, randomBytes, sign } from 'node:crypto'

/** One DER element. Certificates this small need at most two bytes of length. */
function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)))
  const { length } = body
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255]
  return Buffer.concat([Buffer.from([tag, ...size]), body])
}

const sequence = (...parts) => der(0x30, ...parts)
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'))
const extension = (id, value) => sequence(oid(id), der(0x04, value))
const commonName = (name) => sequence(der(0x31, sequence(oid('550403'), der(0x0c, name))))
const daysFromNow = (days) =>
  der(0x17, new Date(Date.now() + days * 864e5).toISOString().replace(/^..|[-:T]|\.\d+/g, ''))

const ECDSA_WITH_SHA256 = sequence(oid('2a8648ce3d040302'))
const IS_AUTHORITY = extension('551d13', sequence(der(0x01, [0xff])))
const FOR_SERVERS = extension('551d25', sequence(oid('2b06010505070301')))
const dnsName = (name) => extension('551d11', sequence(der(0x82, name)))

/** `{ certificate, issue(name) }`, in PEM; `issue` gives `{ key, cert }` for a TLS server. */
export function makeAuthority() {
  const issuer = `Test authority ${randomBytes(4).toString('hex')}`
  const [own, server] = [0, 1].map(() => generateKeyPairSync('ec', { namedCurve: 'P-256' }))

  function certify(subject, { publicKey }, ...extensions) {
    const body = sequence(
      der(0xa0, der(0x02, [2])),
      der(0x02, [1], randomBytes(8)),
      ECDSA_WITH_SHA256,
      commonName(issuer),
      sequence(daysFromNow(-1), daysFromNow(30)),
      commonName(subject),
      publicKey.export({ type: 'spki', format: 'der' }),
      der(0xa3, sequence(...extensions)),
    )
    const signed = sequence(body, ECDSA_WITH_SHA256, der(0x03, [0], sign('sha256', body, own.privateKey)))
    const lines = signed.toString('base64').match(/.{1,64}/g)
    return ['-----BEGIN CERTIFICATE-----', ...lines, '-----END CERTIFICATE-----', ''].join('\n')
  }

  return {
    certificate: certify(issuer, own, IS_AUTHORITY),
    issue: (name) => ({
      key: server.privateKey.export({ type: 'pkcs8', format: 'pem' }),
      cert: certify('Test site', server, dnsName(name), FOR_SERVERS),
    }),
  }
}
