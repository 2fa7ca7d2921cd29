# The parts of later hosts that the contract tests run: tool registries and the session-log upgrade.
packages: ['*']
# Their other peers belong to the agent loop, which these tests do not start.
autoInstallPeers: false
strictDepBuilds: false
