/** Bundles the plugin and the client into `lib/`. The package has no run-time dependencies. */
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { ROOT } from './run.ts'

rmSync(join(ROOT, 'lib'), { recursive: true, force: true })

await Promise.all([
  build({
    absWorkingDir: ROOT,
    entryPoints: ['plugin/index.ts', 'plugin/api.ts', 'plugin/cli.ts', 'plugin/parser.ts'],
    outdir: 'lib',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node22',
    external: ['#native'],
    // Bundled CommonJS packages still `require` Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  }),
  build({
    absWorkingDir: ROOT,
    entryPoints: { client: 'client/index.ts' },
    outdir: 'lib',
    bundle: true,
    minify: true,
    charset: 'utf8',
    format: 'cjs',
    target: 'es2022',
    loader: { '.css': 'text' },
    external: ['react', 'react/jsx-runtime', 'react-dom'],
    // The host loads one classic script, and hands its factory a `require` for React.
    banner: { js: 'window.__ModuleLoader__.load({id:"dsh-sourcebook",factory(require){var module={exports:{}};' },
    footer: { js: 'return module.exports}})' },
  }),
])
