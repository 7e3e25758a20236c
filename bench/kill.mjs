// Kills an agent with SIGKILL at random moments under load. Usage: node bench/kill.mjs [TIMES]
// It must start again each time, with every turn that it had answered, and with the pictures of those.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exposed } from './speed/load.mjs';
import { drawPhoto, fresh, Rig } from './speed/rig.mjs';

const TIMES = Number(process.argv[2] ?? 200);
const CONVERSATIONS = 4;

const rig = await new Rig().open();
const photo = await drawPhoto(320);
const post = await exposed(rig);
const answered = [];
let [sent, cutOff] = [0, 0];

async function talkUntilKilled(context) {
  for (;;) {
    const turn = await post(fresh(photo, sent++), { context }).catch(() => undefined);
    if (!turn) return;
    if (turn.state !== 'completed') throw new Error(JSON.stringify(turn.error));
    answered.push(turn);
  }
}

try {
  for (let round = 0; round < TIMES; round++) {
    await rig.mur('agent', 'start', 'eye');
    const { pid } = await rig.agent();
    const talking = Array.from({ length: CONVERSATIONS }, (_, n) => talkUntilKilled(`talk-${n}`));
    await sleep(Math.random() * 500);
    process.kill(pid, 'SIGKILL');
    await Promise.all(talking);
  }
  await rig.mur('agent', 'start', 'eye');
  const stored = new Map();
  for (let n = 0; n < CONVERSATIONS; n++) {
    for (const turn of JSON.parse(await rig.mur('agent', 'history', 'eye', `talk-${n}`, '--json')).turns) {
      stored.set(turn.id, turn.state);
      if (turn.error?.code === 'interrupted') cutOff++;
    }
  }
  const isWhole = ({ sha256 }) =>
    createHash('sha256')
      .update(readFileSync(join(rig.env.MUR_HOME, 'agents/eye/pictures', sha256)))
      .digest('hex') === sha256;
  const lost = answered.filter(({ id, images }) => stored.get(id) !== 'completed' || !images[0].sent.every(isWhole));
  console.log(
    `${TIMES} kills cut off ${cutOff} turns. Of ${answered.length} that were answered, ${lost.length} were lost.`,
  );
  process.exitCode = lost.length ? 1 : 0;
} finally {
  await rig.close();
}
