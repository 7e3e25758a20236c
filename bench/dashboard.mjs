// Draws a car's dashboard with six labelled warning lamps. `node bench/dashboard.mjs` redraws the example.
import sharp from 'sharp';

const [RED, AMBER] = ['#ff3b30', '#ffb020'];
const UNLIT_SYMBOL = '#30353d';
/** As on a real panel, a label all but vanishes when its lamp is off. The built-in model reads a plainer one as lit. */
export const UNLIT_LABEL = { faint: '#171a1e', legible: '#30353d' };

/** Each symbol is drawn around the origin. `words` is how an answer may name the lamp. */
export const LAMPS = [
  {
    label: 'ENGINE',
    colour: AMBER,
    words: /engine/i,
    symbol: 'M-30-10h12v-8h26v8h10l8 8h8v22h-8l-8 6h-32l-8-8h-8zM-38-6v20M-14-26h18',
  },
  { label: 'OIL', colour: RED, words: /\boil/i, symbol: 'M-36-12l12 6h26l10 6l24-10l-24 28h-36v-24M-14-16h14M38 6v8' },
  {
    label: 'BATTERY',
    colour: RED,
    words: /batter/i,
    symbol: 'M-32-14h64v38h-64zM-22-21h10M12-21h10M-22 4h12M10 4h12M16-2v12',
  },
  {
    label: 'BRAKE',
    colour: RED,
    words: /brake/i,
    symbol: 'M-22 0a22 22 0 1 0 44 0a22 22 0 1 0-44 0M0-12v14M0 10v2M-28-18a34 34 0 0 0 0 36M28-18a34 34 0 0 1 0 36',
  },
  {
    label: 'FUEL',
    colour: AMBER,
    words: /fuel|\bgas\b/i,
    symbol: 'M-22 24v-46h28v46zM-15-14h14v10h-14zM6 0h8v16h10v-26l-8-8',
  },
  { label: 'DOOR', colour: RED, words: /door/i, symbol: 'M-14-24h28v48h-28zM-14-6l-18 16M14-6l18 16M-8-12h16' },
];

export const EXAMPLE = ['ENGINE', 'BATTERY', 'FUEL'];

function dial(x, share) {
  const at = (part, radius) => {
    const angle = Math.PI * (0.75 + 1.5 * part);
    return `${(x + radius * Math.cos(angle)).toFixed(1)} ${(165 + radius * Math.sin(angle)).toFixed(1)}`;
  };
  const ticks = Array.from({ length: 13 }, (_, i) => `M${at(i / 12, i % 2 ? 104 : 94)}L${at(i / 12, 114)}`).join('');
  return `<circle cx="${x}" cy="165" r="128" fill="#0b0d10" stroke="#4a505a" stroke-width="5"/>
    <path d="${ticks}" stroke="#c9ced6" stroke-width="4"/>
    <path d="M${x} 165L${at(share, 92)}" stroke="#e8ecf2" stroke-width="6" stroke-linecap="round"/>
    <circle cx="${x}" cy="165" r="12" fill="#4a505a"/>`;
}

function lamp({ label, colour, symbol }, i, isLit, unlitLabel) {
  return `<g transform="translate(${212 + 300 * (i % 3)} ${378 + 150 * Math.floor(i / 3)})">
    <path d="${symbol}" fill="none" stroke="${isLit ? colour : UNLIT_SYMBOL}" stroke-width="6" stroke-linejoin="round" stroke-linecap="round"/>
    <text y="72" fill="${isLit ? colour : unlitLabel}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="38" font-weight="bold" text-anchor="middle">${label}</text></g>`;
}

export function drawDashboard(lit, unlitLabel = UNLIT_LABEL.faint) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1024" height="640"><rect width="1024" height="640" fill="#050607"/>
    <rect x="12" y="12" width="1000" height="616" rx="60" fill="#121418"/>${dial(330, 0.4)}${dial(694, 0.25)}
    ${LAMPS.map((each, i) => lamp(each, i, lit.includes(each.label), unlitLabel)).join('')}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png({ compressionLevel: 9 }).toBuffer();
}

if (process.argv[1] === import.meta.filename) {
  const { writeFile } = await import('node:fs/promises');
  await writeFile(new URL('../examples/dashboard.png', import.meta.url), await drawDashboard(EXAMPLE));
}
