// Bundles the command, the library and the two helper programs into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });

/** Node loads sharp in about half the time by `require` as by `import`. */
const requireSharp = {
  name: 'require-sharp',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^sharp$/ }, ({ kind, path }) =>
      kind === 'require-call' ? undefined : { path, namespace: 'required' },
    );
    onLoad({ filter: /^/, namespace: 'required' }, () => ({ contents: "export default require('sharp');" }));
  },
};

await build({
  entryPoints: {
    mur: 'src/cli/main.ts',
    index: 'src/index.ts',
    decoder: 'src/vision/decoders/worker.ts',
    engine: 'src/models/embedded/engine/main.ts',
  },
  outdir: 'dist',
  bundle: true,
  // Each command then loads only the chunks that it runs.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [requireSharp],
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // These find a binary or a worker beside their own files. libheif is also LGPL, so it stays replaceable.
  external: ['sharp', '@photostructure/sqlite', 'heic-decode', '@hyzyla/pdfium', 'tinypool'],
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: { js: "import{createRequire as makeRequire}from'node:module';const require=makeRequire(import.meta.url);" },
  logLevel: 'warning',
});
chmodSync('dist/mur.js', 0o755);

await build({
  entryPoints: ['src/web/page/main.tsx', 'src/web/page/style.css'].map((source) => ({ in: source, out: 'page' })),
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome120', 'firefox121', 'safari17'],
  logLevel: 'warning',
});

const declarations = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', 'dist/types'];
execFileSync('node_modules/.bin/tsc', declarations, { stdio: 'inherit' });
