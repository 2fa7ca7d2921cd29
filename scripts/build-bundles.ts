/** Bundles the plugin and the client into `lib/`. The package has no run-time dependencies. */
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { ROOT, run } from './run.ts'

rmSync(join(ROOT, 'lib'), { recursive: true, force: true })

const bundles = await Promise.all([
  build({
    absWorkingDir: ROOT,
    entryPoints: ['plugin/index.ts', 'plugin/api.ts', 'plugin/cli.ts', 'plugin/parser.ts'],
    outdir: 'lib',
    bundle: true,
    metafile: true,
    splitting: true,
    // Less to parse, so a quicker start; names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    format: 'esm',
    platform: 'node',
    target: 'node26',
    external: ['#native'],
    // Bundled CommonJS packages still `require` Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  }),
  build({
    absWorkingDir: ROOT,
    entryPoints: { client: 'client/index.ts' },
    outdir: 'lib',
    bundle: true,
    metafile: true,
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

// The release lists the licences of these packages.
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs))
const packages = inputs.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [])
writeFileSync(join(ROOT, 'lib/bundled.json'), JSON.stringify([...new Set(packages)].toSorted()))

// The library's types stand alone, so only its own file is needed.
const declarations = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--noResolve', '--ignoreConfig']
run(process.execPath, [
  'node_modules/typescript/bin/tsc',
  'plugin/api.ts',
  ...declarations,
  '--rootDir',
  'plugin',
  '--outDir',
  'lib/types',
])
