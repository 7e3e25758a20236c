import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { cutPng, fixture, numbered, png } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

test.beforeEach(({ world }) => world.model());

test('look answers from files and stdin, and --save writes what was sent', async ({ world }) => {
  const heic = world.file('a.heic', fixture('srgb.heic'));
  const { stdout, stderr } = await world.mur(['look', 'What?', heic, '-', '--json', '--save', 'sent'], {
    stdin: await png(),
  });
  expect(JSON.parse(stdout)).toMatchObject({
    answer: 'An answer.',
    model: 'eyes',
    usage: { input_tokens: 10, output_tokens: 5 },
  });
  expect(stderr).toBe('✓ a.heic 256×128\n✓ stdin 200×120\n');
  const saved = readdirSync(join(world.pics, 'sent')).map((name) => readFileSync(join(world.pics, 'sent', name)));
  expect(saved.map(sha256)).toEqual(world.server.last.pictures.map(sha256));
});

test('with a bad picture, or on a dry run, no model is called', async ({ world }) => {
  const files = [world.file('a.png', await png()), world.file('b.heic', fixture('srgb.heic').subarray(0, -9))];
  const { stdout } = await world.mur(['look', 'What?', ...files, '--json'], { exit: 3 });
  expect(JSON.parse(stdout).error.code).toBe('image-withheld');
  expect(fates(JSON.parse(stdout))).toEqual(['ready', 'damaged']);
  delete world.env.THE_KEY;
  expect(await world.mur(['look', 'What?', files[0], '--dry-run'])).toMatchObject({
    stdout: '',
    stderr: '✓ a.png 200×120 (ready, not sent)\n',
  });
  expect(world.server.requests).toEqual([]);
});

test('a file that is only named in the question is not read', async ({ world }) => {
  const [given, named] = [world.file('a.png', await numbered(1)), world.file('b.png', await numbered(2))];
  await world.mur(['look', `What is in ${given}?`, 'a.png']);
  const { stderr } = await world.mur(['look', `Compare it with ${named}.`, given]);
  expect(stderr).toContain('b.png is only named in the question');
  expect(world.server.last.pictures).toEqual([await numbered(1)]);
});

test('a missing key and a server that is down each name the cause and the remedy', async ({ world }) => {
  const args = ['look', 'What?', world.file('a.png', await png())];
  world.server.close();
  expect((await world.mur(args, { exit: 1 })).stderr).toMatch(
    /✗ a\.png not shown[\s\S]*connection was refused\.\nCheck that the server is running/,
  );
  delete world.env.THE_KEY;
  expect((await world.mur(args, { exit: 1 })).stderr).toMatch(
    /^mur: The model "eyes" has no key: THE_KEY is not set\.\nRun `export THE_KEY=/,
  );
});

test.for([
  [['.', '--pages', '2'], /is a folder[\s\S]*--each/],
  [['a.png', '--csv'], /--csv goes with --each/],
  [['a.png', '--region', '1,2,0,4'], /X,Y,WIDTH,HEIGHT/],
  [['a.png', '--fields', 'a, a'], /named twice/],
  [['a.png', '--schema', 'broken.json'], /broken\.json is not JSON.*line 2/],
  [['a.png', '--schema', 'example.json'], /says nothing/],
  [['a.png', '--schema', 'wrong.json'], /not valid.*type/],
  [['a.png', '--each', '--csv', '--fields', 'file'], /column "file"/],
])('wrong usage exits 2: %j', async ([args, words], { world }) => {
  world.file('broken.json', '{\n"type" 1}');
  world.file('example.json', '{"total": 12.5}');
  world.file('wrong.json', '{"type": "words"}');
  expect((await world.mur(['look', 'What?', ...args], { exit: 2 })).stderr).toMatch(words);
});

/** Writes a picture for each name, which the model answers with its step. Gives the list of names asked about. */
async function album(world, steps) {
  const names = new Map();
  for (const [i, name] of Object.keys(steps).entries())
    names.set(sha256(readFileSync(world.file(name, await numbered(i)))), name);
  const asked = [];
  world.server.otherwise = ({ pictures }) => {
    const name = names.get(sha256(pictures[0]));
    asked.push(name);
    return typeof steps[name] === 'function' ? steps[name]() : steps[name];
  };
  return asked;
}

test('--each takes the pictures of a folder in order, whichever is answered first', async ({ world }) => {
  const asked = await album(world, {
    '2.png': () =>
      expect
        .poll(() => asked, { timeout: 60_000 })
        .toContain('scan')
        .then(() => ({ text: 'two' })),
    '10.png': { text: 'ten' },
    scan: { text: 'by its bytes' },
  });
  world.file('3.png', await cutPng());
  for (const other of ['notes.txt', '._2.png', 'deeper/a.png']) world.file(other, 'x');
  const { stdout, stderr } = await world.mur(['look', 'What?', '.', '--each'], { exit: 3 });
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ file, answer, error }) => `${file} ${answer ?? error.code}`)).toEqual([
    '2.png two',
    '3.png image-withheld',
    '10.png ten',
    'scan by its bytes',
  ]);
  expect(stderr).toMatch(/deeper\. Add -r.*\n.*notes\.txt.*\n4 files: 3 answered, 1 not shown, in /);
});

test('--csv keeps text from becoming a formula, and numbers as numbers', async ({ world }) => {
  await album(world, {
    '=a.png': { text: '{"who":" @x, \\"y\\"","sum":-1.5}' },
    'b.png': { text: '{"who":null,"sum":0}' },
  });
  world.file('c.png', '');
  const { stdout } = await world.mur(['look', 'What?', '.', '--each', '--csv', '--fields', 'who, sum number'], {
    exit: 3,
  });
  expect(stdout).toMatch(
    /^file,who,sum,error\n'=a\.png,"' @x, ""y""",-1\.5,\nb\.png,,0,\nc\.png,,,"not shown: The file is empty\..*"\n$/,
  );
});

describe.each([
  ['r.jsonl', [], '{"file":"d.png","answer":"fo'],
  ['r.csv', ['--csv'], 'd.png,"fo\n'],
])('--out %s', (name, flags, tornRow) => {
  test('asks nothing twice across a failure, Ctrl-C and a torn row, and ends in order', async ({ world }) => {
    const steps = {
      '=a\t.png': { text: 'one,\n"1"' },
      'b.png': { status: 404, message: 'Gone.' },
      'c.png': { text: 'three' },
      'd.png': () => new Promise(() => {}),
    };
    const asked = await album(world, steps);
    const out = join(world.home, 'results', name);
    const args = (folder) => ['look', 'What?', folder, '--each', '--jobs', '1', '--out', out, ...flags];
    const child = world.spawn(args('.'));
    await expect.poll(() => asked, { timeout: 60_000 }).toContain('d.png');
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    appendFileSync(out, tornRow);

    Object.assign(steps, { 'b.png': { text: 'two' }, 'd.png': { text: 'four' } });
    asked.length = 0;
    expect((await world.mur(args(world.pics))).stderr).toContain('4 files: 2 answered, 2 answered earlier');
    expect(asked).toEqual(['b.png', 'd.png']);
    expect(readFileSync(out, 'utf8').match(/\b(one|two|three|fo\w*|Gone)\b/g)).toEqual(['one', 'two', 'three', 'four']);
  });

  test('is left as it is when it holds something else', async ({ world }) => {
    await album(world, { 'a.png': { text: 'one' } });
    const args = ['look', 'What?', 'a.png', '--each', '--out', name, ...flags];
    await world.mur(args);
    const answered = readFileSync(join(world.pics, name), 'utf8');
    for (const [content, more] of [
      ['My own notes', []],
      [answered, ['--fields', 'total']],
    ]) {
      const path = world.file(name, content);
      expect((await world.mur([...args, ...more], { exit: 2 })).stderr).toContain('It is unchanged');
      expect(readFileSync(path, 'utf8')).toBe(content);
    }
  });
});

test('--out counts a file that is named twice as one', async ({ world }) => {
  await album(world, { 'a.png': { text: 'one' } });
  const { stderr } = await world.mur(['look', 'What?', 'a.png', 'a.png', '--each', '--out', 'r.jsonl']);
  expect(stderr).toContain('1 file: 1 answered, in');
});

test('--out refuses a pipe and a folder', async ({ world }) => {
  world.file('a.png', await png());
  execFileSync('mkfifo', [join(world.pics, 'pipe')]);
  for (const out of ['pipe', '.']) {
    const { stderr } = await world.mur(['look', 'What?', 'a.png', '--each', '--out', out], { exit: 2 });
    expect(stderr).toContain(`${out} is not a file.`);
  }
});

test('a quote left open in --out does not cost the rows after it', async ({ world }) => {
  world.file('a.png', await png());
  const edited = 'file,answer,error\na.png,één,\nb.png,"two,\nc.png,three,\n';
  const path = world.file('r.csv', edited);
  const { stderr } = await world.mur(['look', 'What?', 'a.png', '--each', '--csv', '--out', path], { exit: 2 });
  expect(stderr).toContain('row 3 opens a quote');
  expect(readFileSync(path, 'utf8')).toBe(edited);
});

test('a wrong --save is refused before the model is asked', async ({ world }) => {
  world.file('a.png', await png());
  const { stderr } = await world.mur(['look', 'What?', 'a.png', '--save', 'a.png'], { exit: 2 });
  expect(stderr).toContain('Give --save a folder');
  expect(world.server.requests).toEqual([]);
});

test('a URL in place of a file is told to be one', async ({ world }) => {
  const { stderr } = await world.mur(['look', 'What?', 'https://example.com/a.png', '--dry-run'], { exit: 3 });
  expect(stderr).toContain('This is a URL.');
});

test('many jobs bring no warning from Node', async ({ world }) => {
  for (let i = 0; i < 12; i++) world.file(`many/${i}.png`, await png());
  const { stderr } = await world.mur(['look', 'What?', 'many', '--each', '--jobs', '12']);
  expect(stderr).not.toContain('Warning');
});
