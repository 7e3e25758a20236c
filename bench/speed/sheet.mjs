// Whether a long sheet takes more memory than a short one, and survives `kill -9` at any moment.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readXlsx } from 'hucre/xlsx';
import { CLI, fresh, noise } from './rig.mjs';

const [FEW, MANY, KILLS] = [1000, 5000, 20];

async function answeredRows(path) {
  const bytes = readFileSync(path);
  const rows = path.endsWith('.xlsx')
    ? (await readXlsx(bytes)).sheets[0].rows.map((cells) => cells.join())
    : String(bytes).trim().split('\n');
  return rows.filter((row) => /Books,.*2014.*,12\.5,$/.test(row));
}

export async function* sheet(rig) {
  const picture = await noise(64, 64).jpeg().toBuffer();
  for (const amount of [FEW, MANY]) for (let n = 0; n < amount; n++) rig.file(`${amount}/${n}.jpg`, fresh(picture, n));
  rig.answer = () => '{"vendor":"Harbour Books","issued":"2014-05-07","total":12.5}';
  const look = (amount, out) => [
    ...['look', 'Read this.', join(rig.scratch, String(amount)), '--each'],
    ...['--fields', 'vendor, issued:date, total:number', '--out', out],
  ];
  const check = async (amount, out) => {
    const rows = await answeredRows(out);
    if (rows.length !== amount || new Set(rows).size !== amount) throw new Error(`${out} has ${rows.length} rows.`);
  };

  for (const type of ['csv', 'xlsx']) {
    const weigh = async (amount) => {
      const out = join(rig.scratch, `${amount}.${type}`);
      const figures = await rig.weigh(...look(amount, out));
      await check(amount, out);
      return figures;
    };
    const [few, many, again] = [await weigh(FEW), await weigh(MANY), await weigh(MANY)];
    const beside = `${FEW} rows`;
    yield { what: `${MANY} rows of .${type}`, ours: many.seconds, base: few.seconds, beside, unit: 's' };
    yield { what: 'their peak memory', ours: many.megabytes, base: few.megabytes, beside, unit: 'MB' };
    yield { what: 'a run that finds them all answered', ours: again.seconds, unit: 's' };

    const out = join(rig.scratch, `killed.${type}`);
    let kills = 0;
    for (let round = 0; round < KILLS; round++) {
      const child = spawn(process.execPath, [CLI, ...look(FEW, out)], { env: rig.env, stdio: 'ignore' });
      const ended = once(child, 'exit');
      await sleep((Math.random() * few.seconds * 1000) / 4);
      child.kill('SIGKILL');
      const [code, signal] = await ended;
      if (code) throw new Error(`A run after a kill exited ${code}.`);
      if (signal) kills++;
    }
    await rig.mur(...look(FEW, out));
    await check(FEW, out);
    yield { what: 'kills after which it still ended with each row once', ours: kills };
  }
}
