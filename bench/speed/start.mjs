// Whole commands, and an agent at rest.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { medians, noise, timed } from './rig.mjs';

export async function* start(rig) {
  // Settings such as extra certificates would slow the baseline too, and flatter the ratio.
  rig.env = { PATH: rig.env.PATH, MUR_HOME: rig.env.MUR_HOME };
  await rig.mur('agent', 'start', 'eye');
  yield { what: 'an idle agent', ours: (await rig.agent()).now, unit: 'MB' };
  const path = rig.file('small.png', await noise(40, 30).resize(640, 480, { kernel: 'nearest' }).png().toBuffer());
  const [base, send, look] = await medians(async () => [
    await timed(() => promisify(execFile)(process.execPath, ['-e', '0'], { env: rig.env })),
    await timed(() => rig.mur('agent', 'send', 'eye', 'Hello.')),
    await timed(() => rig.mur('look', 'What?', path)),
  ]);
  yield { what: 'agent send', ours: send, base, beside: 'node -e 0', unit: 'ms' };
  yield { what: 'look, at a small PNG', ours: look, base, beside: 'node -e 0', unit: 'ms' };
}
