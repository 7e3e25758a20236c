// Bundles the commands, the library, the two helper programs and the page into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleCommands, withoutDecoders } from './bundle-commands.mjs';

rmSync('dist', { recursive: true, force: true });

const common = { bundle: true, metafile: true, logLevel: 'warning' };
const forNode = {
  ...common,
  platform: 'node',
  target: 'node20',
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  // These find a binary or a worker beside their own files. libheif is also LGPL, so it stays replaceable.
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
};

const commands = await bundleCommands(forNode);
await build({
  ...forNode,
  entryPoints: ['src/cli/launch.ts'],
  // Node's loader for ES modules would add a third to the start of `send`.
  outfile: 'dist/mur.cjs',
  format: 'cjs',
  define: { BUNDLES: JSON.stringify(commands.map(({ words, file }) => ({ words, file }))) },
});
chmodSync('dist/mur.cjs', 0o755);

const others = await build({
  ...forNode,
  entryPoints: {
    index: 'src/index.ts',
    decoder: 'src/media/decoders/worker.ts',
    engine: 'src/engine/main.ts',
  },
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: { js: "import{createRequire as makeRequire}from'node:module';const require=makeRequire(import.meta.url);" },
});

const page = await build({
  ...common,
  entryPoints: ['src/web/page/main.tsx', 'src/web/page/style.css'].map((source) => ({ in: source, out: 'page' })),
  outdir: 'dist',
  minify: true,
  plugins: [withoutDecoders],
  loader: { '.woff2': 'dataurl' },
  format: 'esm',
  target: ['chrome120', 'firefox121', 'safari17'],
});

// The bundled packages' licences ask to go with every copy.
const inputs = [...commands, others, page].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  );
});
writeFileSync('dist/LICENSES.txt', notices.join(`\n\n${'-'.repeat(80)}\n`));

const declarations = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', 'dist/types'];
execFileSync('node_modules/.bin/tsc', declarations, { stdio: 'inherit' });
