// How often the built-in model names exactly the lit lamps of a dashboard. Usage: node bench/lamps.mjs
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { drawDashboard, LAMPS, UNLIT_LABEL } from './dashboard.mjs';

const QUESTIONS = ['Which warning lights are on?', 'read the picture and tell me which warning lights are on'];
/** Every third of the ways to light two or three of the six lamps. */
const CASES = Array.from({ length: 2 ** LAMPS.length }, (_, bits) => LAMPS.filter((_, i) => (bits >> i) & 1))
  .filter(({ length }) => length === 2 || length === 3)
  .filter((_, i) => i % 3 === 0);

for (const [style, colour] of Object.entries(UNLIT_LABEL)) {
  const tally = { answers: 0, declined: 0, exact: 0, missedLit: 0, namedUnlit: 0 };
  for (const lit of CASES) {
    const input = await drawDashboard(
      lit.map(({ label }) => label),
      colour,
    );
    for (const question of QUESTIONS) {
      const args = [
        join(import.meta.dirname, '../dist/mur.cjs'),
        'look',
        question,
        '-',
        '--model',
        'builtin',
        '--json',
      ];
      const { answer, unsure } = JSON.parse(execFileSync(process.execPath, args, { input, stdio: 'pipe' }));
      tally.answers++;
      tally.declined += Number(unsure === true);
      if (unsure) continue;
      const named = LAMPS.filter(({ words }) => words.test(answer));
      const [missed, added] = [lit.some((lamp) => !named.includes(lamp)), named.some((lamp) => !lit.includes(lamp))];
      tally.exact += Number(!missed && !added);
      tally.missedLit += Number(missed);
      tally.namedUnlit += Number(added);
    }
  }
  console.log(`unlit labels ${style}:`, tally);
}
