// Runs the official conformance kits against an agent. Usage: npm run a2a-kits -- [1.0] [0.3]
// Exits 1 if a case fails that `known.mjs` does not list, or one that it lists no longer does.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, Rig } from '../speed/rig.mjs';
import { KITS, prepare, pytest } from './kits.mjs';
import { KNOWN } from './known.mjs';

/** The kits say in a message's id what the agent is to do. A model never sees that, so the proxy tells it. */
const SCRIPT = [
  { id: /"tck-artifact-text/, text: 'Generated text content' },
  { id: /"test-resubscribe-message-id/, waitMs: 5000 },
];

async function listening(handler) {
  const server = createServer(handler).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** The kits send no token, so this adds it. */
function proxyTo(url, token, onBody) {
  return listening(async (incoming, outgoing) => {
    const body = await buffer(incoming);
    onBody(String(body));
    const headers = { authorization: `Bearer ${token}`, ...incoming.headers };
    request(url, { path: incoming.url, method: incoming.method, headers, agent: false }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    })
      .on('error', () => outgoing.destroy())
      .end(body);
  });
}

function judge(version, cases) {
  const reasonFor = ({ name }) => KNOWN[version].find(({ cases }) => cases.some((it) => name.includes(it)));
  const failed = cases.filter(({ outcome }) => outcome === 'failed');
  for (const isMust of [true, false]) {
    const counts = {};
    for (const { outcome } of cases.filter((it) => it.isMust === isMust)) counts[outcome] = (counts[outcome] ?? 0) + 1;
    const words = Object.entries(counts).map(([outcome, amount]) => `${amount} ${outcome}`);
    console.log(`A2A ${version}, ${isMust ? 'mandatory' : 'other'} cases: ${words.join(', ')}`);
  }
  for (const known of KNOWN[version]) {
    const own = failed.filter((it) => reasonFor(it) === known);
    console.log(`  ${own.length} (${own.filter((it) => it.isMust).length} mandatory): ${known.reason}`);
  }
  const surprises = [
    ...failed.filter((it) => !reasonFor(it)).map(({ name, why }) => `FAILED ${name}: ${why?.slice(0, 300)}`),
    ...KNOWN[version]
      .flatMap((known) => known.cases)
      .filter((listed) => !failed.some(({ name }) => name.includes(listed)))
      .map((listed) => `NO LONGER FAILS ${listed}`),
  ];
  for (const line of surprises) console.log(line);
  if (surprises.length) process.exitCode = 1;
}

const versions = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(KITS);
if (!versions.every((version) => version in KITS)) throw new Error(`The kits are: ${Object.keys(KITS).join(', ')}.`);

const rig = await new Rig().open();
try {
  let step;
  rig.answer = async () => {
    const { text = 'Hello from TCK', waitMs = 0 } = step ?? {};
    await sleep(waitMs);
    return text;
  };
  const port = String(await freePort());
  const { url, token } = JSON.parse(await rig.mur('agent', 'expose', 'eye', '--port', port, '--json'));
  await rig.mur('agent', 'start', 'eye');
  const open = await proxyTo(url, token, (body) => {
    if (body.includes('messageId')) step = SCRIPT.find(({ id }) => id.test(body));
  });
  const elsewhere = await listening((_, response) => response.writeHead(404).end());

  for (const version of versions) {
    const folder = prepare(version, elsewhere);
    const log = join(folder, 'pytest.log');
    rmSync(log, { force: true });
    const cases = [];
    for (const args of KITS[version].runs({ open, guarded: url })) cases.push(...(await pytest(folder, args, log)));
    judge(version, cases);
    console.log(`  The whole output is in ${log}`);
  }
} finally {
  await rig.close();
}
