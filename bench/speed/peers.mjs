// mur's agent beside other agent programs: the model has each of them read a 12 MP photo.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { agentPrograms, bareEnvironment } from './baselines/agents.mjs';
import { StandIn } from './baselines/stand-in.mjs';
import { CLI, drawPhoto, fresh, medians } from './rig.mjs';

const ROUNDS = 5;
const FIGURES = [
  { what: 'hop', unit: 'ms', of: ({ hop }) => hop },
  { what: 'whole command', unit: 's', of: ({ seconds }) => seconds },
  { what: 'peak memory', unit: 'MB', of: ({ megabytes }) => megabytes },
  { what: 'request', unit: 'MB', of: ({ bytes }) => bytes / 1e6 },
];

export async function* peers(rig) {
  const model = new StandIn();
  const url = await model.listen();
  try {
    const photo = await drawPhoto();
    const path = rig.file('pics/photo.jpg', photo);
    const programs = [await murProgram(rig, url, path), ...agentPrograms(url, path).map((one) => setUp(rig, url, one))];
    const results = await medians(async (n) => {
      writeFileSync(path, fresh(photo, n));
      const runs = [];
      for (const program of programs) runs.push(await model.during(program.call, () => weigh(program, dirname(path))));
      return runs.flatMap((run) => FIGURES.map(({ of }) => of(run)));
    }, ROUNDS);

    const ours = results.splice(0, FIGURES.length);
    for (const { name } of programs.slice(1)) {
      for (const [i, { what, unit }] of FIGURES.entries()) {
        yield { what, ours: ours[i], base: results.shift(), beside: name, unit };
      }
    }
    yield { what: "the running agent's own peak", ours: (await rig.agent()).peak, unit: 'MB' };
    yield { what: 'the photo', ours: photo.length / 1e6, unit: 'MB' };
  } finally {
    model.close();
  }
}

async function murProgram(rig, url, path) {
  await rig.mur('model', 'add', 'shared', '--provider', 'local', '--model', 'm', '--base-url', `${url}/v1`);
  await rig.mur('agent', 'set-model', 'eye', 'shared');
  const command = [process.execPath, CLI, 'agent', 'send', 'eye', 'Look at the picture.'];
  return { command, call: ['read_file', { path }], env: rig.env };
}

function setUp(rig, url, program) {
  for (const [name, content] of Object.entries(program.files)) rig.file(join('peers', name), content);
  return { ...program, env: { ...bareEnvironment(url, join(rig.scratch, 'peers')), ...program.env } };
}

/** The memory is that of the command's largest process. Needs GNU time. */
async function weigh({ command, env }, cwd) {
  const running = promisify(execFile)('time', ['-f', '%e %M', ...command], { env, cwd });
  running.child.stdin.end();
  const [seconds, kilobytes] = (await running).stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds, megabytes: (kilobytes * 1024) / 1e6 };
}
