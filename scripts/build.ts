/** Builds everything that the package ships. */
await import('./build-addon.ts')
await import('./build-bundles.ts')
