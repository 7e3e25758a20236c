// Bundles the commands for a quick start. Each bundle is one function, which src/cli/launch.ts calls.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

/** For a bundle that tells the types of files and opens none. */
export const withoutDecoders = {
  name: 'without-decoders',
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ kind, importer }) => {
      const isDecoder = kind === 'dynamic-import' && importer.includes('/media/kinds/');
      return isDecoder ? { path: 'not-in-this-bundle', external: true } : undefined;
    });
  },
};

/** The launcher gives an agent that has watches the bundle of all commands. */
const withoutWatches = {
  name: 'without-watches',
  setup({ onResolve }) {
    onResolve({ filter: /\/watch(\/index)?\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: 'not-in-this-bundle', external: true } : undefined,
    );
  },
};

/** Scripts call the first ones over and over, and `run` stays in memory. Each gets a bundle of its own action. */
const BUNDLES = [
  { name: 'look', words: 'look', action: '../look/look.ts' },
  { name: 'send', words: 'agent send', action: '../agent/send.ts', plugins: [withoutDecoders] },
  { name: 'text', words: 'text', action: '../text/text.ts' },
  { name: 'find', words: 'find', action: '../text/find.ts' },
  { name: 'diff', words: 'diff', action: '../diff/diff.ts' },
  { name: 'run', words: 'agent run', action: '../agent/process.ts', plugins: [withoutWatches] },
  { name: 'all', words: '' },
];

const onlyAction = (action) => ({
  name: 'only-action',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, importer, path }) => {
      const isOthers = action && kind === 'dynamic-import' && importer.includes('/cli/commands/') && path !== action;
      return isOthers ? { path: 'not-in-this-bundle', external: true } : undefined;
    });
  },
});

/** Loading sharp's sixty files takes as long as all the rest of `look`, so they are bundled. */
const sharpInside = {
  name: 'sharp-inside',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^sharp$/ }, () => ({ path: createRequire(import.meta.url).resolve('sharp') }));
    // This file finds the binary, which stays where npm put it. It runs unchanged, with a `require` from its own folder.
    onLoad({ filter: /node_modules\/sharp\/dist\/sharp\.cjs$/ }, ({ path }) => ({
      contents: `
        const bundled = { 'detect-libc': require('detect-libc'), './libvips.cjs': require('./libvips.cjs') };
        const onDisk = require('node:module').createRequire(require.resolve('sharp'));
        ((require) => {${readFileSync(path, 'utf8')}\n})((id) => bundled[id] ?? onDisk(id));`,
    }));
  },
};

/** ASCII is read without decoding, and takes half the memory. esbuild leaves other letters in patterns and comments. */
const inAscii = (source) =>
  source.replace(/[\x80-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);

export async function bundleCommands(options) {
  mkdirSync('dist/commands', { recursive: true });
  const bundles = BUNDLES.map(async ({ name, words, action, plugins = [] }) => {
    const { outputFiles, metafile } = await build({
      ...options,
      entryPoints: ['src/cli/main.ts'],
      write: false,
      format: 'cjs',
      supported: { 'dynamic-import': false },
      external: [...options.external, '@img/sharp-*'],
      plugins: [onlyAction(action), sharpInside, ...plugins],
      define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__dirname' },
      banner: { js: '(function (require, __dirname, IS_CACHING) {' },
      footer: { js: '})' },
      logOverride: { 'require-resolve-not-external': 'silent' },
    });
    const source = inAscii(outputFiles[0].text);
    // V8 tells the source of its compiled code only by its length.
    const file = `${name}-${createHash('sha256').update(source).digest('hex').slice(0, 12)}.js`;
    writeFileSync(`dist/commands/${file}`, source);
    return { words, file, metafile };
  });
  return Promise.all(bundles);
}
