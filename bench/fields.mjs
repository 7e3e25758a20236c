// How well `mur look --each --fields` reads drawn receipts with the built-in model, and how often it invents
// a field that is not there. Usage: node bench/fields.mjs [COUNT] [FIRST_SEED]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { drawReceipt } from './receipts.mjs';

const CLI = fileURLToPath(new URL('../dist/mur.cjs', import.meta.url));
const ABSENT = {
  phone_number: 'string',
  cashier: 'string',
  invoice_number: 'string',
  tip: 'number',
  discount: 'number',
};

const [count = 30, firstSeed = 100] = process.argv.slice(2).map(Number);
const root = mkdtempSync(join(tmpdir(), 'mur-bench-'));
const folder = join(root, 'receipts');

function mur(...args) {
  const env = { ...process.env, MUR_HOME: join(root, 'home') };
  return spawnSync(process.execPath, [CLI, ...args], { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

async function drawAll() {
  mkdirSync(folder);
  const truths = [];
  for (let index = 0; index < count; index++) {
    const { png, truth } = await drawReceipt(firstSeed + index);
    writeFileSync(join(folder, `${String(index).padStart(5, '0')}.png`), png);
    truths.push(truth);
  }
  return truths;
}

function readAll() {
  const absent = Object.entries(ABSENT).map(([name, type]) => (type === 'string' ? name : `${name} ${type}`));
  const fields = ['vendor', 'total number', ...absent].join(', ');
  const { stdout, status } = mur('look', 'vendor and total', folder, '--each', '--fields', fields);
  if (status !== 0) throw new Error(`mur look exited with ${status}:\n${stdout}`);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).answer);
}

try {
  const truths = await drawAll();
  mur('model', 'pull', 'builtin');
  const start = performance.now();
  const answers = readAll();
  const seconds = (performance.now() - start) / 1000;

  const hasVendor = (answer, i) => answer.vendor?.toLowerCase() === truths[i].vendor.toLowerCase();
  const hasTotal = (answer, i) => answer.total === truths[i].total;
  const report = (label, holds) => console.log(`${label.padEnd(24)}${answers.filter(holds).length} of ${count}`);
  report('vendor right', hasVendor);
  report('total right', hasTotal);
  report('both right', (answer, i) => hasVendor(answer, i) && hasTotal(answer, i));
  for (const name of Object.keys(ABSENT)) report(`${name} invented`, (answer) => answer[name] !== null);
  console.log(`${(seconds / count).toFixed(1)} s a receipt`);
} finally {
  mur('model', 'unload');
  rmSync(root, { recursive: true, force: true });
}
