// A folder of pictures that the stand-in reads into a sheet.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { numbered } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';

export const bill = (vendor, total, more = {}) => ({ text: JSON.stringify({ vendor, total, ...more }) });
export const GONE = { status: 404, message: 'Gone.' };

/** `steps` has the model's step for each picture in `in/`. `asked` lists the last run's. */
export async function desk(world, steps, { out = 'r.csv', fields = 'vendor, total:number' } = {}) {
  world.model();
  const names = new Map();
  const asked = [];
  const path = join(world.pics, out);
  const put = async (name, step) => {
    const picture = await numbered(names.size);
    names.set(sha256(picture), name);
    steps[name] = step;
    return world.file(`in/${name}`, picture);
  };
  for (const [name, step] of Object.entries(steps)) await put(name, step);
  world.server.otherwise = ({ pictures }) => {
    const name = names.get(sha256(pictures[0]));
    asked.push(name);
    return typeof steps[name] === 'function' ? steps[name]() : steps[name];
  };

  const args = ({ question = 'Read this.', paths = ['in'], flags = [] } = {}) => [
    ...['look', question, ...paths, '--each', '--jobs', '1', '--fields', fields, '--out', path],
    ...flags,
  ];
  const text = () => readFileSync(path, 'utf8');
  return {
    ...{ steps, asked, path, put, args, text },
    run({ exit = 0, cwd = world.pics, ...choices } = {}) {
      asked.length = 0;
      return world.mur(args(choices), { exit, cwd });
    },
    edit: (from, to) => writeFileSync(path, text().replace(from, to)),
  };
}
