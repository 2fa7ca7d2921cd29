export default {
  roots: ['<rootDir>/__test__'],
  testMatch: ['**/*.test.js'],
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  transform: { '\\.tsx?$': '@swc/jest' },
  // Generous, because suites boot the real host and a browser, on machines that may be busy.
  testTimeout: 120_000,
}
