// An agent under load.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { drawPhoto, freePort, fresh, median, timed } from './rig.mjs';

const CALLERS = 64;
const PHOTOS = 2000;
const SOAK_TURNS = 10_000;
const THINKING_MS = 200;
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

export async function exposed(rig) {
  const port = await freePort();
  const { url, token } = JSON.parse(await rig.mur('agent', 'expose', 'eye', '--port', String(port), '--json'));
  await rig.mur('agent', 'start', 'eye');
  return async (body, query = {}) => {
    const init = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body };
    return (await fetch(`${url}webhook?${new URLSearchParams(query)}`, init)).json();
  };
}

/** The model answers with the hash of the picture that it got, and each picture's height tells whose it is. */
export async function* crowd(rig) {
  const photo = await drawPhoto(2560);
  const shapes = await Promise.all(
    Array.from({ length: CALLERS }, (_, n) =>
      sharp(photo)
        .extract({ left: 0, top: 0, width: 2560, height: 1920 - 4 * n })
        .jpeg({ quality: 92 })
        .toBuffer(),
    ),
  );
  rig.answer = async (body) => {
    await sleep(THINKING_MS);
    const picture = Buffer.from(/base64,([^"]+)/.exec(body.toString('latin1'))[1], 'base64');
    return `${(await sharp(picture).metadata()).height} ${sha256(picture)}`;
  };
  const post = await exposed(rig);
  const tally = { sent: 0, lost: 0, mixed: 0 };
  const caller = async (shape, n) => {
    while (tally.sent < PHOTOS) {
      const { text, images } = await post(Buffer.concat([shape, Buffer.from(` ${tally.sent++}`)])).catch(() => ({}));
      if (images?.[0]?.status !== 'delivered') tally.lost++;
      else if (text !== `${Math.round(((1920 - 4 * n) * 2000) / 2560)} ${images[0].sent[0].sha256}`) tally.mixed++;
    }
  };
  const seconds = (await timed(() => Promise.all(shapes.map(caller)))) / 1000;
  const size = (shapes[0].length / 1e6).toFixed(1);
  yield { what: `${PHOTOS} photos of 5 MP and ${size} MB from ${CALLERS} callers at once`, ours: seconds, unit: 's' };
  yield { what: 'lost', ours: tally.lost };
  yield { what: "answered with another's picture", ours: tally.mixed };
  yield { what: 'peak memory', ours: (await rig.agent()).peak, unit: 'MB' };
}

/** Half of the turns are one long conversation, and the others each their own. */
export async function* soak(rig) {
  const photo = await drawPhoto(320);
  const post = await exposed(rig);
  const marks = [];
  for (let turn = 1; turn <= SOAK_TURNS; turn += 2) {
    const answers = await Promise.all([post(fresh(photo, turn), { context: 'long' }), post(fresh(photo, turn + 1))]);
    for (const { state, error } of answers) if (state !== 'completed') throw new Error(error.message);
    if ((turn + 1) % (SOAK_TURNS / 50) === 0) marks.push(await rig.agent());
  }
  const [early, late] = [marks.slice(5, 10), marks.slice(-5)];
  const beside = `at ${SOAK_TURNS / 5}`;
  for (const [figure, what, unit] of [
    ['now', 'memory', 'MB'],
    ['files', 'open files', ''],
  ]) {
    const [base, ours] = [early, late].map((some) => median(some.map((mark) => mark[figure])));
    yield { what: `${what} at ${SOAK_TURNS} turns`, ours, base, beside, unit };
  }
}

export async function* growth(rig) {
  const photo = await drawPhoto(320);
  const turns = [];
  for (let turn = 0; turn < 20; turn++) {
    const reads = Array.from({ length: 20 }, (_, n) => [
      'read_file',
      { path: rig.file(`pics/${turn}-${n}.jpg`, fresh(photo, `${turn} ${n}`)) },
    ]);
    turns.push(median(await rig.turn(reads, '--context', 'long')));
  }
  yield { what: 'a step at 400 pictures', ours: turns[19], base: turns[1], beside: 'at 40', unit: 'ms' };
}
