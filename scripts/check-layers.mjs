// Fails on an import that points up the list of folders. Biome checks for cycles between files.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** The folders of src/. Each may import only from those after it. */
const LAYERS = [
  'cli',
  'web',
  'mcp-server',
  'library',
  'manage',
  'watch',
  'batch',
  'look',
  'transport',
  'agent',
  'turn',
  'tools',
  'extract',
  'search',
  'mask',
  'text',
  'access',
  'models',
  'engine',
  'media',
  'image',
  'files',
  'base',
];

/** Matches `from './a'`, `import './a'` and `import('./a')`, in the quotes that the formatter enforces. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*'(\.\.?\/[^']+)'/g;

const root = process.argv[2] ?? 'src';
const folderOf = (path) => path.split(sep)[0];
const files = readdirSync(root, { recursive: true }).filter((path) => path.includes(sep) && /\.tsx?$/.test(path));

const faults = new Set();
for (const file of files) {
  const folder = folderOf(file);
  if (!LAYERS.includes(folder)) faults.add(`${join(root, folder)} is missing from LAYERS in scripts/check-layers.mjs.`);
  const above = LAYERS.slice(0, Math.max(0, LAYERS.indexOf(folder)));
  for (const [, specifier] of readFileSync(join(root, file), 'utf8').matchAll(RELATIVE_IMPORT)) {
    const target = folderOf(join(dirname(file), specifier));
    if (above.includes(target))
      faults.add(`${join(root, file)} imports ${specifier}, but ${target}/ is above ${folder}/.`);
  }
}
for (const fault of faults) console.error(fault);
if (faults.size) process.exitCode = 1;
