lockfileVersion: '9.0'

settings:
  autoInstallPeers: false
  excludeLinksFromLockfile: false

importers:

  .: {}

  0.1.5:
    dependencies:
      '@deepseek-ai/cordis':
        specifier: 4.0.4
        version: 4.0.4
      '@deepseek-ai/dsh-llm':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-scope':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-session-persistence':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-brand@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-timeout@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-session-persistence-jsonl':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session-persistence@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-brand@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-timeout@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))
      '@deepseek-ai/dsh-system-prompt':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-tools':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-system-prompt@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))

  0.2.0:
    dependencies:
      '@deepseek-ai/cordis':
        specifier: 4.0.4
        version: 4.0.4
      '@deepseek-ai/dsh-llm':
        specifier: 0.2.0-rc.2
        version: 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-sandbox':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))
      '@deepseek-ai/dsh-scope':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session':
        specifier: 0.2.0-rc.2
        version: 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-system-prompt':
        specifier: 0.1.5-rc.2
        version: 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-tools':
        specifier: 0.2.0-rc.2
        version: 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-sandbox@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-system-prompt@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))

packages:

  '@deepseek-ai/cordis@4.0.4':
    resolution: {integrity: sha512-obgyxqWAmFn3Re8kvsuUnyW+ihrz6eJCnJO4fh1cQzDtmPYz/zzVeUkH9R94I0OwSVOocK67Kgakm04j/oQXzg==}
    hasBin: true
    peerDependencies:
      '@deepseek-ai/cordis-plugin-include': ~1.0.9
      '@deepseek-ai/cordis-plugin-loader': ~1.0.5
    peerDependenciesMeta:
      '@deepseek-ai/cordis-plugin-include':
        optional: true
      '@deepseek-ai/cordis-plugin-loader':
        optional: true

  '@deepseek-ai/cosmokit@1.10.1':
    resolution: {integrity: sha512-Bt+qKeTm3T+07KAgycJ4CovtSOBeb3XVxqDGa6tKj/UR7qaw2qFeXvGEzdfziQ2pBNSEO21myoREMI6Yy4XyxA==}

  '@deepseek-ai/cosmokit@1.8.5':
    resolution: {integrity: sha512-LXsrlem9z8dq4sLflj2yuCuYX7KqhdzF5hZly3eZyuTo8d6oDSOXuEgC5DbQWKW+lksm6zmOutQLsP/ma6wR6A==}

  '@deepseek-ai/dsh-brand@0.1.5-rc.3':
    resolution: {integrity: sha512-pzbPtyEwnFMCrUYLwFio8GmUxtTqqAkhW5IheWH1tSgUnVIAu4OwVbxwTNiDGMRbgTRAzT9xZ7bukUejpyob4w==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-brand@0.2.0-rc.2':
    resolution: {integrity: sha512-A5XlN4tIgP0qObkYFhcZ7Oz/tM2oESEZqLwS0Qq+sM1ivGx6o4AMPgJdfKQlwLzqk0cMLNtAaVBHfiYoElt4lw==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4

  '@deepseek-ai/dsh-llm@0.1.5-rc.2':
    resolution: {integrity: sha512-Z7BVsBkK24SE4EItQeow8PHms/9GP0DSTi337vTAa/RY7tNg2Snz3INcXUj6CPZfvntQr1in9op9wLI+rfNsqA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2

  '@deepseek-ai/dsh-llm@0.1.5-rc.3':
    resolution: {integrity: sha512-c6Z7S1SlRAgLKQ/MZKp0mCMrBz06X9XEddLFxhK5Flq0PM18dsJgIbRgNpobILy2AJyYx0vnHbepjmITW6BXWA==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-llm@0.2.0-rc.2':
    resolution: {integrity: sha512-6QFrQn/h0iNqCfPpgQidnHtLSpA99A7ZND/uYKaGSd/4BGP8KBhuRd0w63e9s4u+hfW8jc3j29WKcNLIOeUfcA==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4

  '@deepseek-ai/dsh-sandbox@0.1.5-rc.2':
    resolution: {integrity: sha512-OTOR6Jj9cey5YkhALG0TBwZ/Z3t986aczH6fLbzoIIegix+gwNaEBOqCWs+exVJ0Z2QuN/ItXzn+xHxW8Y0dcA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-llm': ^0.1.5-rc.2
      '@deepseek-ai/dsh-session': ^0.1.5-rc.2

  '@deepseek-ai/dsh-scope@0.1.5-rc.2':
    resolution: {integrity: sha512-JwItISje52iVIjlGMNayRVMZrvZU/0i3Gr0s+coND5nBp5lS+pOj9Zf1RQzA5cWjHYCWKmDuQc+m6zGlwmtAeQ==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-invariants': ^0.1.5-rc.2

  '@deepseek-ai/dsh-session-format-catalog@0.1.5-rc.3':
    resolution: {integrity: sha512-R9ilR/0LKeIhShJxWMxtut1Um1Tb4r0JxR9Ay757Z4jL6yjk9mR1H3mBlZq6gf2U/bTkm2EW55WVJ+sdTC6row==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2
      '@deepseek-ai/dsh-session': ^0.1.5-rc.3

  '@deepseek-ai/dsh-session-format-v0-to-v1@0.1.5-rc.3':
    resolution: {integrity: sha512-IgChyon/xZeeiMGn7IKRQi+1Mn8e2AwMgQ/7PXQkbXIVGMYinNvFBPumdKY7zahbHpMSVxgWV45KztO39MJ22g==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-session-format-v1-to-v2@0.1.5-rc.3':
    resolution: {integrity: sha512-LgjiKIVD0N5TPwvAn8SjuSXp1Siw6BUyhurVlJpZCGtXATpS3tSzAAjQJGwxgz3sOFrl/ML2YY36mzY2n+lSBw==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-session-format-v2-to-v3@0.1.5-rc.3':
    resolution: {integrity: sha512-pcssXAfx1QdxqNcD/h/xByN4lWbnqHVOpM9Zq7i9Gyhgtt9+EdPw6DZ639psx6idCvU5Hv1aYytm+N8Kk970MQ==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-session-format@0.1.5-rc.3':
    resolution: {integrity: sha512-5oFAlCCmO4CLLH/3DUxhLzJ+oMSC/MxKm0df0vzYo5AmrPLpBnqPZADp6snaiGZJl02JVUvo/gTPdG70NkV69Q==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-session-persistence-jsonl@0.1.5-rc.2':
    resolution: {integrity: sha512-nkIXdb5oOV6a05Of+3Wywe3gEB77uQOH1U0M+/SRVziSLX4JkE+us7dbWczOOloZjuUsEV7Il8kZ3R9JLsGqjA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-session': ^0.1.5-rc.2
      '@deepseek-ai/dsh-session-persistence': ^0.1.5-rc.2

  '@deepseek-ai/dsh-session-persistence@0.1.5-rc.2':
    resolution: {integrity: sha512-0nDeM+H+3YR0CH/IVlhjNL9bDx2G4QbliaLekVxY0jdZHM7RqdN/fWPKjeCKbXcRq6qdn9QcmvXU3uWZdErlIw==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-brand': ^0.1.5-rc.2
      '@deepseek-ai/dsh-session': ^0.1.5-rc.2
      '@deepseek-ai/dsh-timeout': ^0.1.5-rc.2

  '@deepseek-ai/dsh-session@0.1.5-rc.2':
    resolution: {integrity: sha512-y+klWiGAWR4m4cc4ylurA0cW63673B4N8cr2ANMimweDZAfxL4XVBC7WiD/5DT2DtIhYmVZhz/niyS/WbniUTA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-scope': ^0.1.5-rc.2

  '@deepseek-ai/dsh-session@0.2.0-rc.2':
    resolution: {integrity: sha512-wj+6MeqCYbDcbEvKH3puHyEGdjyu51JwBoN6Ua2tz6griLufDgLM5HpSU40L5xgpbOfrYVhXZs4vRgOrMlFY2g==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4
      '@deepseek-ai/dsh-scope': 0.2.0-rc.2

  '@deepseek-ai/dsh-system-prompt@0.1.5-rc.2':
    resolution: {integrity: sha512-VtmZVKqBMJ7kzskHu0jY+Jth7jSuKMG8QB3MBPzJe9M0LL4YPMWsGKt9gGky9RXolk/ugAy4YZEv1gUqouVofA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-invariants': ^0.1.5-rc.2
      '@deepseek-ai/dsh-llm': ^0.1.5-rc.2
      '@deepseek-ai/dsh-scope': ^0.1.5-rc.2

  '@deepseek-ai/dsh-timeout@0.1.5-rc.3':
    resolution: {integrity: sha512-Z7HyqvGaO/k4XLp/EykvIuA0i67CvWb/R0c7Lt/3/8dwmDvqKWgWvh/EiNip7UMXMpQBJzI+Xe4OuzXV/A90Nw==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-timeout@0.2.0-rc.2':
    resolution: {integrity: sha512-NDob8b8DJDB/sDPz3P7xhrkxOh1O9FbN1EZRKsxP4fuTfp4hrQU7aekYS5qZENFKoR8dBJMTh/zcEBw4m31glQ==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4

  '@deepseek-ai/dsh-tools@0.1.5-rc.2':
    resolution: {integrity: sha512-k2yZuJJtszaU9lzr2aBtdeFMINrkdlk4ellbtrMokA2oySVqJmAM8dv+u9RtzduD3aRRqyr2i2hWrTACz0qOrA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-agent': ^0.1.5-rc.2
      '@deepseek-ai/dsh-code-runtime': ^0.1.5-rc.2
      '@deepseek-ai/dsh-invariants': ^0.1.5-rc.2
      '@deepseek-ai/dsh-llm': ^0.1.5-rc.2
      '@deepseek-ai/dsh-scope': ^0.1.5-rc.2
      '@deepseek-ai/dsh-session': ^0.1.5-rc.2
      '@deepseek-ai/dsh-system-prompt': ^0.1.5-rc.2
      '@deepseek-ai/dsh-user-approval': ^0.1.5-rc.2

  '@deepseek-ai/dsh-tools@0.2.0-rc.2':
    resolution: {integrity: sha512-vquUz8PjHWE4zaS3wH70IpYjL441p2UlUcG8TN2yJZN1RhDkuiHum4bWCsjEPyWLS/aB1QJvzdXC2EK/PRkbsQ==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4
      '@deepseek-ai/dsh-agent': 0.2.0-rc.2
      '@deepseek-ai/dsh-invariants': 0.2.0-rc.2
      '@deepseek-ai/dsh-llm': 0.2.0-rc.2
      '@deepseek-ai/dsh-ptc-runtime': 0.2.0-rc.2
      '@deepseek-ai/dsh-sandbox': 0.2.0-rc.2
      '@deepseek-ai/dsh-sandbox-policy': 0.2.0-rc.2
      '@deepseek-ai/dsh-scope': 0.2.0-rc.2
      '@deepseek-ai/dsh-session': 0.2.0-rc.2
      '@deepseek-ai/dsh-system-prompt': 0.2.0-rc.2
      '@deepseek-ai/dsh-user-approval': 0.2.0-rc.2

  '@deepseek-ai/dsh-typert-protocol@0.1.5-rc.3':
    resolution: {integrity: sha512-lcQGIQK4Z5dBguLQFzoDiHQBT387egSnFYJOakEjqIMM9jkAfMI/HqlsVSRSzHW7SQL9f6SxJMHCD7pIkJzsWA==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-typert-protocol@0.2.0-rc.2':
    resolution: {integrity: sha512-95RvIDcVac2BWdv1IxN6yKlRV+8eEvkofqSxV+d0r8x1kx2EIWEsbdxz6C+coYIm+8e03MiN+rwOt8J7sLfe7Q==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4

  '@deepseek-ai/dsh-util-crypto@0.1.5-rc.3':
    resolution: {integrity: sha512-gQAFF2TLLAV5ejHAklCplePVdL2TV4CH1Xt3A0bqaLxZ2zoOxXoVUieUzPrHo+X1NKfsmdcWvOx9zdlDkXY+sQ==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-util-crypto@0.2.0-rc.2':
    resolution: {integrity: sha512-5OvvmepY69uXTagUMlnoHqg7euI4ZMifLgfdV8xZO20OslWGGiRCkJbZRyDtcJG9GsXWz9UimfWmUu52zKXJ5w==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4

  '@deepseek-ai/dsh-util-values@0.1.5-rc.3':
    resolution: {integrity: sha512-K0qEm9XmgcxCMuJBK7skNE3v35JTOurN24IwrZ4t0xoaSlZSF4wR0L/R7ipj9IQSlB7sGdQLdegTNsZmSlmw4Q==}
    peerDependencies:
      '@deepseek-ai/cordis': 4.0.2

  '@deepseek-ai/dsh-util-values@0.2.0-rc.2':
    resolution: {integrity: sha512-qgpsbgiZABuE9UvgNaVo9b2HiWwLeU93CTl9PFXqE0jN8ap1ALxzQsLGvr/q2MJuWDYqnFBg60XnqnY8ZxPWEg==}
    peerDependencies:
      '@deepseek-ai/cordis': ~4.0.4

  '@deepseek-ai/node-addon-system-darwin-arm64@0.1.2':
    resolution: {integrity: sha512-IR0cx8um19mLCZaJ+H5PLblKr6Eg3PWvVo8eTQBr/SwH2nh5tM9CD9/5fHweNS9Pjt15UdFlGqnvLSd/w+O6Rw==}
    engines: {node: '>=20'}
    cpu: [arm64]
    os: [darwin]

  '@deepseek-ai/node-addon-system-darwin-x64@0.1.2':
    resolution: {integrity: sha512-XDbmquNapk9aT28y4EKn9lbONVr9YNs1NM/GKH1Gi5gUhjOT9wgRaTv72FJdNaVIInbPAYbPoyn7/y+MzQMNNg==}
    engines: {node: '>=20'}
    cpu: [x64]
    os: [darwin]

  '@deepseek-ai/node-addon-system-linux-arm64@0.1.2':
    resolution: {integrity: sha512-Z/DQtqgEYzjBzb2ocHGjMzx51W7xDILkJKKj89nyErr8gZMNiLs+JNL1uKzJqc3VLZB+vYCPaHGyQ3oX6EzEmA==}
    engines: {node: '>=20'}
    cpu: [arm64]
    os: [linux]

  '@deepseek-ai/node-addon-system-linux-x64@0.1.2':
    resolution: {integrity: sha512-S2aPVHvYCpNCppCFyNlooMYuTB7ucK5lvD9oXQQ42v5Z2s5AoaiCdjz9r2l+ED2rI5oS1x0cUZmKjJH2dxV0pg==}
    engines: {node: '>=20'}
    cpu: [x64]
    os: [linux]

  '@deepseek-ai/node-addon-system@0.1.2':
    resolution: {integrity: sha512-EFn8K+mXIXiw6s3rxX+cgp2hZTEAQdVIsURhrXnBxycSXvtQ1EQpsSVzoNKtKAQI0I0VqkEcVEjHzS/PeaGsvw==}
    engines: {node: '>=20'}

  '@deepseek-ai/schemastery@3.18.2':
    resolution: {integrity: sha512-njDtZsznjYxok7KLLlHOPyuv2efdWVbSflAHgztSfbMsg+CVraEoRe2DjOCgClYv3ZCSm7WXoaUkbB/+RY7tWQ==}

  '@deepseek-ai/schemastery@3.18.4':
    resolution: {integrity: sha512-SSXO6tYuyrIqKVbmOnIq0s+riUywYzouFMcnBluHF9n4KMo2G8HvEzhCYj6pj2617/glOjbJuVInJ9hfONsjkg==}

  '@deepseek-ai/schemastery@3.20.1':
    resolution: {integrity: sha512-VO/7ZNkNYFUgyZu/ncJBvBmSI6K9WIdUbPByaFxHHANPS+89XTOYBNffU3MWJv6V9ZT0LfmaQDHzW8G8zrxZOQ==}

  '@koromix/koffi-android-arm64@3.5.1':
    resolution: {integrity: sha512-9SmF2Loz4vhZKLjS4bN7pj5q+d1sDjRzJd99QPHVu+lDVh7TEKbFl3ByFz81GagwDgHZ+cJzd77L6Uu+d883CQ==}
    cpu: [arm64]
    os: [android]

  '@koromix/koffi-android-x64@3.5.1':
    resolution: {integrity: sha512-pg3IC66VGprYxqhhno203EzLmkpVPCm5h5Y2L1WnRIL4U/NOIYxgQ2156R3o0tJjhm7vXzFruGwVZ+/ffC3pzg==}
    cpu: [x64]
    os: [android]

  '@koromix/koffi-darwin-arm64@3.5.1':
    resolution: {integrity: sha512-zG+PeEzi0EKVWmN8dQZE8SYNmtrj95si2Lg5jqV+lh7QQDd4xTIAazkyS2iRTGMGpXfFNlvzC6V8nqND5ucZSA==}
    cpu: [arm64]
    os: [darwin]

  '@koromix/koffi-darwin-x64@3.5.1':
    resolution: {integrity: sha512-vM0VWeSvfMRwDlEd2X+/cAiroe5EYweHMJLfFLNRDehYJnZ/2XPBmTZtJDD+JJZbgB7uOTlmg4YVBMsdI91ZwQ==}
    cpu: [x64]
    os: [darwin]

  '@koromix/koffi-freebsd-arm64@3.5.1':
    resolution: {integrity: sha512-sf7BV1avmqdPFU0ZtG4a+CrCJyjtJ8CYTjOLgeJIEh5wn34X/uolyPJ0HM7AQpR8eh7ufrhOMGx2NCAXvi2etA==}
    cpu: [arm64]
    os: [freebsd]

  '@koromix/koffi-freebsd-ia32@3.5.1':
    resolution: {integrity: sha512-42txNGzZbk80NRUJ4OALX5DX/w7Xn88nyROb84qonwsd4A3stEmj9pZLPi9u5XlfgfjWpt26i1Gpt4Wj65u6NA==}
    cpu: [ia32]
    os: [freebsd]

  '@koromix/koffi-freebsd-x64@3.5.1':
    resolution: {integrity: sha512-KGo2WGkP7Pv+m0Kuc56I8cfRFsgmUmKDJq+km6mkj9sj3+i3Raup42PJlJ8dDXZbBLdGtoTbzXdcxJdv4I4kAA==}
    cpu: [x64]
    os: [freebsd]

  '@koromix/koffi-linux-arm64@3.5.1':
    resolution: {integrity: sha512-8vw6pFLGK4qkdY5q4NiWPOFKs0sNTREkxdyi41EpCSusGEEPmCIdJ5bbGxviY4ccoE2+P5VHqFZbl+y6hqkQWA==}
    cpu: [arm64]
    os: [linux]

  '@koromix/koffi-linux-arm@3.5.1':
    resolution: {integrity: sha512-SWR3bbOt22u3+kPrxIo7i6bbt4viYKorr6IiXHXQ2CDsM74PB1ANby91e3RqKdriH4QW5dV4uxOaU45zOTxfQw==}
    cpu: [arm]
    os: [linux]

  '@koromix/koffi-linux-ia32@3.5.1':
    resolution: {integrity: sha512-zH8fzOj7R1Aa2ZlPMGIYK4T7PhdzEY6nE6cNNqRGhvD9FA4sCMlYjuuveAF9tnREEBuHrUKpITyoYatoItIL6g==}
    cpu: [ia32]
    os: [linux]

  '@koromix/koffi-linux-loong64@3.5.1':
    resolution: {integrity: sha512-6wm1ksHAIk3uIRrY/rodqu9p4sS573SWYDf4uRWqg/1twXpBpT1XHfCoJ9aYqPWvk26er1UyQUB3QGtPKrFE/A==}
    cpu: [loong64]
    os: [linux]

  '@koromix/koffi-linux-ppc64@3.5.1':
    resolution: {integrity: sha512-/Z3IQjhEtD4EgIuqIS9AxP4/OCIywMXsZX2x6jTrrv1JlU+s9X3LVEuQsI5kUh9d92QBQ6kNy09o+fx5z3qKHg==}
    cpu: [ppc64]
    os: [linux]

  '@koromix/koffi-linux-riscv64@3.5.1':
    resolution: {integrity: sha512-etfo9ETdwizSMbcQIPdurV/sI649HkX65EPGBL/eWWIYq928839QbBrQHbnBIjIkN7euI2fNZEWKFkcGwUJn9w==}
    cpu: [riscv64]
    os: [linux]

  '@koromix/koffi-linux-x64@3.5.1':
    resolution: {integrity: sha512-JgonkVeXsic592tPyo7SWPouzxYRUi3dwHZwa7YY+Vkji1IYhz5CtmRzu8OP2wEINinPi1LtNDsvpa0y+a8MwA==}
    cpu: [x64]
    os: [linux]

  '@koromix/koffi-openbsd-arm64@3.5.1':
    resolution: {integrity: sha512-aEt5RfpvAQujqoNbN3EqHPGYAnmB3SNyKqNlHhhuQ5lJ42mqikmonsTKrtsezoCRSbJkZ8DtdY46pkSepnSB1g==}
    cpu: [arm64]
    os: [openbsd]

  '@koromix/koffi-openbsd-ia32@3.5.1':
    resolution: {integrity: sha512-wghRnmYxbpBOUBb4Rxbs0FIfgaDKrgBf3lSdv40jTzvIrXerdL4/awI/M0W6yhDd0tSIJXmB4mDJcFegqz6VnQ==}
    cpu: [ia32]
    os: [openbsd]

  '@koromix/koffi-openbsd-x64@3.5.1':
    resolution: {integrity: sha512-CDE74dKKx012JfJtaCiBSrVGSR/SdSu8Ie4FeyM/f5jLlMyCtLjQrJQH42UKFVexotfoFBjm0652GqacvKJRfg==}
    cpu: [x64]
    os: [openbsd]

  '@koromix/koffi-win32-arm64@3.5.1':
    resolution: {integrity: sha512-C4KUSK9lwmug57dP22nKDt88+FE7pzVC4fMeZCMAbVW36Erta5I5avJpb5Lkt1i6I5Lh0hmJ0KMMc3OefZ0hTA==}
    cpu: [arm64]
    os: [win32]

  '@koromix/koffi-win32-ia32@3.5.1':
    resolution: {integrity: sha512-/MrHkUUE5bhQeW1tSfBeOnF7BGYZ8v77nfLNDXEEhbjm92ZKBdBdKmA0t94IY/ULPh2c9SJzNCSSIm1C4jK5BA==}
    cpu: [ia32]
    os: [win32]

  '@koromix/koffi-win32-x64@3.5.1':
    resolution: {integrity: sha512-bQum9wgEKRQKlMSRdbt2AMFO14SJLgOqKiJUdoQLwQXu1Qx9nbj8lAVezayDk68ZbSSI+CyXLQYp0PD2OI06yg==}
    cpu: [x64]
    os: [win32]

  '@standard-schema/spec@1.1.0':
    resolution: {integrity: sha512-l2aFy5jALhniG5HgqrD6jXLi/rUWrKvqN/qJx6yoJsgKhblVd+iqqU4RCXavm/jPityDo5TCvKMnpjKnOriy0w==}

  koffi@3.5.1:
    resolution: {integrity: sha512-pCmXjnf0KQWd0b6mUwQiN0Rgf5DBqKiCDHa/zxNDFuQIOTg42GZPSXNohER/kvwZNFKxLXmFZz4Frv74VsYOkg==}

  zod@4.6.7:
    resolution: {integrity: sha512-g8W2D2kU6a8untc053fX1uVBKzM7yqAxW/3zwk83+6RyF2+SKOuV+c0wBDhUwzV1PaGapmZH+rmcUzPf+3CGwg==}

snapshots:

  '@deepseek-ai/cordis@4.0.4':
    dependencies:
      '@deepseek-ai/cosmokit': 1.8.5
      '@standard-schema/spec': 1.1.0

  '@deepseek-ai/cosmokit@1.10.1': {}

  '@deepseek-ai/cosmokit@1.8.5': {}

  '@deepseek-ai/dsh-brand@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-brand@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-timeout': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-typert-protocol': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-crypto': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.20.1
      zod: 4.6.7

  '@deepseek-ai/dsh-llm@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-timeout': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-typert-protocol': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-crypto': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.18.2
      zod: 4.6.7

  '@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-timeout': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-typert-protocol': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-crypto': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.18.4
      zod: 4.6.7

  '@deepseek-ai/dsh-sandbox@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-session-format-catalog@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-session': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-session-format': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v0-to-v1': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v1-to-v2': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v2-to-v3': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session-format-v0-to-v1@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-session-format': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session-format-v1-to-v2@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v0-to-v1': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session-format-v2-to-v3@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-session-format': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v0-to-v1': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v1-to-v2': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session-format@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session-persistence-jsonl@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session-persistence@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-brand@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-timeout@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-session-format': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-catalog': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))
      '@deepseek-ai/dsh-session-format-v2-to-v3': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-persistence': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-brand@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-timeout@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/node-addon-system': 0.1.2
      '@deepseek-ai/schemastery': 3.20.1
      koffi: 3.5.1

  '@deepseek-ai/dsh-session-persistence@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-brand@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-timeout@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-timeout': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-llm': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-scope': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-llm': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-scope': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-system-prompt@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-scope': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.20.1

  '@deepseek-ai/dsh-system-prompt@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-scope': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.20.1

  '@deepseek-ai/dsh-timeout@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-timeout@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-tools@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-system-prompt@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-llm': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-scope': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-system-prompt': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-util-values': 0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.20.1

  '@deepseek-ai/dsh-tools@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-sandbox@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-system-prompt@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-llm': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-sandbox': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)))
      '@deepseek-ai/dsh-scope': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-system-prompt': 0.1.5-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-scope@0.1.5-rc.2(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-util-values': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.18.4

  '@deepseek-ai/dsh-typert-protocol@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-typert-protocol@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-brand': 0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-util-crypto@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-util-crypto@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-util-values@0.1.5-rc.3(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-util-values@0.2.0-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/node-addon-system-darwin-arm64@0.1.2':
    optional: true

  '@deepseek-ai/node-addon-system-darwin-x64@0.1.2':
    optional: true

  '@deepseek-ai/node-addon-system-linux-arm64@0.1.2':
    optional: true

  '@deepseek-ai/node-addon-system-linux-x64@0.1.2':
    optional: true

  '@deepseek-ai/node-addon-system@0.1.2':
    optionalDependencies:
      '@deepseek-ai/node-addon-system-darwin-arm64': 0.1.2
      '@deepseek-ai/node-addon-system-darwin-x64': 0.1.2
      '@deepseek-ai/node-addon-system-linux-arm64': 0.1.2
      '@deepseek-ai/node-addon-system-linux-x64': 0.1.2

  '@deepseek-ai/schemastery@3.18.2':
    dependencies:
      '@deepseek-ai/cosmokit': 1.10.1
      '@standard-schema/spec': 1.1.0

  '@deepseek-ai/schemastery@3.18.4':
    dependencies:
      '@deepseek-ai/cosmokit': 1.8.5
      '@standard-schema/spec': 1.1.0

  '@deepseek-ai/schemastery@3.20.1':
    dependencies:
      '@deepseek-ai/cosmokit': 1.10.1
      '@standard-schema/spec': 1.1.0

  '@koromix/koffi-android-arm64@3.5.1':
    optional: true

  '@koromix/koffi-android-x64@3.5.1':
    optional: true

  '@koromix/koffi-darwin-arm64@3.5.1':
    optional: true

  '@koromix/koffi-darwin-x64@3.5.1':
    optional: true

  '@koromix/koffi-freebsd-arm64@3.5.1':
    optional: true

  '@koromix/koffi-freebsd-ia32@3.5.1':
    optional: true

  '@koromix/koffi-freebsd-x64@3.5.1':
    optional: true

  '@koromix/koffi-linux-arm64@3.5.1':
    optional: true

  '@koromix/koffi-linux-arm@3.5.1':
    optional: true

  '@koromix/koffi-linux-ia32@3.5.1':
    optional: true

  '@koromix/koffi-linux-loong64@3.5.1':
    optional: true

  '@koromix/koffi-linux-ppc64@3.5.1':
    optional: true

  '@koromix/koffi-linux-riscv64@3.5.1':
    optional: true

  '@koromix/koffi-linux-x64@3.5.1':
    optional: true

  '@koromix/koffi-openbsd-arm64@3.5.1':
    optional: true

  '@koromix/koffi-openbsd-ia32@3.5.1':
    optional: true

  '@koromix/koffi-openbsd-x64@3.5.1':
    optional: true

  '@koromix/koffi-win32-arm64@3.5.1':
    optional: true

  '@koromix/koffi-win32-ia32@3.5.1':
    optional: true

  '@koromix/koffi-win32-x64@3.5.1':
    optional: true

  '@standard-schema/spec@1.1.0': {}

  koffi@3.5.1:
    optionalDependencies:
      '@koromix/koffi-android-arm64': 3.5.1
      '@koromix/koffi-android-x64': 3.5.1
      '@koromix/koffi-darwin-arm64': 3.5.1
      '@koromix/koffi-darwin-x64': 3.5.1
      '@koromix/koffi-freebsd-arm64': 3.5.1
      '@koromix/koffi-freebsd-ia32': 3.5.1
      '@koromix/koffi-freebsd-x64': 3.5.1
      '@koromix/koffi-linux-arm': 3.5.1
      '@koromix/koffi-linux-arm64': 3.5.1
      '@koromix/koffi-linux-ia32': 3.5.1
      '@koromix/koffi-linux-loong64': 3.5.1
      '@koromix/koffi-linux-ppc64': 3.5.1
      '@koromix/koffi-linux-riscv64': 3.5.1
      '@koromix/koffi-linux-x64': 3.5.1
      '@koromix/koffi-openbsd-arm64': 3.5.1
      '@koromix/koffi-openbsd-ia32': 3.5.1
      '@koromix/koffi-openbsd-x64': 3.5.1
      '@koromix/koffi-win32-arm64': 3.5.1
      '@koromix/koffi-win32-ia32': 3.5.1
      '@koromix/koffi-win32-x64': 3.5.1

  zod@4.6.7: {}
