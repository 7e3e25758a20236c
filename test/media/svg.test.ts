import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { prepareImage } from '../../src/index.ts';
import { coloursAt, cutPng, errorFrom, GREEN, png, QUARTERS, quarters, svg } from '../support/draw.ts';

const OK = `rgb(${GREEN})`;
const FULL = 'width="200" height="120"';
const HTML = 'xmlns="http://www.w3.org/1999/xhtml"';
const page = (body) => svg(200, 120, `<rect ${FULL} style="fill:#fff!important"/>${body}`);
const styled = (css, attributes = '') => `<style>${css}</style><g id="g"><rect class="a" ${FULL} ${attributes}/></g>`;
const image = (bytes, type) => `<image ${FULL} href="data:image/${type};base64,${bytes.toString('base64')}"/>`;

async function drawn(file) {
  const { images, receipt } = await prepareImage(Buffer.from(file));
  expect(receipt.detail).toBeUndefined();
  const [middle] = await coloursAt(images[0], [[0.5, 0.5]]);
  return { image: images[0], middle, lost: receipt.omissions?.[0].parts ?? [], note: receipt.note };
}

/** The box round all that is not white, in the SVG's units. */
async function inkOf({ base64, width }) {
  const { info } = await sharp(Buffer.from(base64, 'base64'))
    .trim({ background: 'white' })
    .toBuffer({ resolveWithObject: true });
  const [left, top] = [-info.trimOffsetLeft, -info.trimOffsetTop];
  return [left, top, left + info.width, top + info.height].map((edge) => (edge * 200) / width);
}

describe('is drawn as in a browser, with no note:', () => {
  test.each(
    Object.entries({
      'a variable': styled(`:root{--a:${OK}} .a{fill:var(--a)}`),
      'a variable in an attribute': styled(`g{--a:${OK}}`, 'fill="var(--a)"'),
      'the nearest variable': styled(`svg{--a:red} #g{--b:${OK};--a:var(--b)} g{--a:blue} .a{fill:var(--a)}`),
      'a fallback': styled(`svg{--a:var(--a)} .a{fill:var(--a, var(--b, ${OK}))}`),
      'channels in a variable': styled(`svg{--a:${GREEN}} .a{fill:rgb(var(--a))}`),
      'a variable of a use': `<symbol id="s"><rect ${FULL} fill="var(--a,red)"/></symbol><use href="#s" style="--a:${OK}"/>`,
      'light-dark()': styled(`svg{color-scheme:light dark} .a{fill:light-dark(${OK}, red)}`),
      'oklch()': styled(`.a{fill:oklch(from ${OK} l c h)}`),
      'color-mix()': styled('.a{color:rgb(80 200 120);fill:color-mix(in srgb, currentColor, rgb(0 120 0))}'),
      'color()': styled('.a{fill:red;fill:color(srgb 0.157 0.627 0.235)}'),
      'media queries': styled(`@media screen{.a{fill:${OK}}} @media (prefers-color-scheme:dark){.a{fill:red}}`),
      'nested rules': styled(`g{&amp; > .a{fill:${OK}}} .a:hover,.a::after{fill:red}`),
      'an important rule': styled(`.a{fill:${OK}!important}`, 'style="fill:red"'),
      'a size in CSS': `<circle style="cx:100px;cy:60px;r:calc(2 * 20px)" fill="${OK}"/>`,
      'an origin': `<rect x="99" y="59" width="2" height="2" fill="${OK}" style="transform:scale(20);transform-origin:center"/>`,
      'a link that is not shown': `${styled(`.a{fill:${OK}}`)}<image display="none" href="a.png"/><!-- <script/> -->`,
      'a choice of languages': `<switch><rect ${FULL} fill="${OK}" systemLanguage="fr, en-US"/><rect ${FULL}/></switch>`,
      'a mask with a transform': `<mask id="m" transform="translate(150)"><rect ${FULL} fill="#fff"/></mask><rect ${FULL} fill="${OK}" mask="url(#m)"/>`,
      'an SVG in it': image(page(styled(`svg{--a:${OK}} .a{fill:var(--a)}`)), 'svg+xml'),
    }),
  )('%s', async (_, body) => expect(await drawn(page(body))).toMatchObject({ middle: GREEN, lost: [] }));

  const SVG = 'http://www.w3.org/2000/svg';
  const green = `<rect ${FULL} fill="${OK}"/>`;
  test.each(
    Object.entries({
      'a prefixed root': `<s:svg xmlns:s="${SVG}" ${FULL}><s:rect ${FULL} fill="${OK}"/></s:svg>`,
      'a background': `<svg xmlns="${SVG}" ${FULL} style="background-color:${OK}"/>`,
      entities: `<!DOCTYPE svg [<!ENTITY ns "${SVG}"><!ENTITY ok "${OK}">]><svg xmlns="&ns;" ${FULL}><rect ${FULL} fill="&ok;"/></svg>`,
      'Latin-1': Buffer.from(
        `<?xml version="1.0" encoding="ISO-8859-1"?>${page(`<title>é</title>${green}`)}`,
        'latin1',
      ),
      'UTF-16': Buffer.from(`\ufeff${page(green)}`, 'utf16le'),
      'over 10 MB': page(`<path fill="${OK}" d="M0 0${' '.repeat(11e6)}H200V120H0z"/>`),
    }),
  )('%s', async (_, file) => expect(await drawn(file)).toMatchObject({ middle: GREEN, lost: [] }));

  test.each(['png', 'jpeg', 'webp', 'gif', 'avif'] as const)(
    'an embedded %s, whatever type it claims',
    async (format) => {
      const result = await drawn(page(image(await quarters().toFormat(format).toBuffer(), 'png')));
      expect(await errorFrom(QUARTERS, result.image)).toBeLessThan(8);
      expect(result.lost).toEqual([]);
    },
  );
});

test.each([
  `<rect ${FULL} fill="${OK}" opacity="0"><animate attributeName="opacity" to="1" dur="1s" fill="freeze"/></rect>`,
  `<rect ${FULL} fill="${OK}" opacity="0"><animate attributeName="opacity" values="0;1;0" dur="1s" repeatCount="indefinite"/></rect>`,
  `<rect ${FULL} fill="${OK}" visibility="hidden"><set attributeName="visibility" to="visible" begin="1s"/></rect>`,
  styled(`.a{fill:${OK};opacity:0;animation:in 1s forwards} @keyframes in{to{opacity:1}}`),
])('what fades in is drawn, and the motion is named: %s', async (body) => {
  expect(await drawn(page(body))).toMatchObject({ middle: GREEN, lost: ['animation'] });
});

test.each([
  [
    'on a path',
    '<path id="p" d="M100 10V110"/><text><textPath href="#p">Harbour</textPath></text>',
    [100, 11, 112, 68],
    [],
  ],
  ['at listed places', '<text x="20 100 170" y="60">HHH</text>', [21, 48, 181, 60], []],
  [
    'that flows',
    '<flowRoot><flowRegion><rect x="50" y="20" width="80" height="90"/></flowRegion><flowPara>Harbour Harbour</flowPara></flowRoot>',
    [51, 23, 110, 54],
    [],
  ],
  [
    'in HTML',
    `<foreignObject x="40" y="50" width="120" height="20"><div ${HTML} style="text-align:center">Harbour</div></foreignObject>`,
    [72, 53, 128, 65],
    ['html-layout'],
  ],
  [
    'in a flex box, and not its fallback',
    `<switch><foreignObject width="100%" height="100%" requiredFeatures="x"><div ${HTML} style="display:flex;align-items:unsafe center;justify-content:unsafe center;width:100px;height:1px;padding-top:90px;margin-left:90px">Harbour</div></foreignObject><text y="20">Har...</text></switch>`,
    [112, 84, 168, 96],
    ['html-layout'],
  ],
])('text %s is drawn in its place', async (_, body, box, lost) => {
  const result = await drawn(page(body));
  // Fonts differ in width.
  expect(await inkOf(result.image)).toEqual(box.map((edge) => expect.closeTo(edge, -1.3)));
  expect(result.lost).toEqual(lost);
});

test.each([
  ['<use href="icons.svg#a"/>', 'linked-files'],
  ['<rect fill="url(paints.svg#a)"/>', 'linked-files'],
  ['<style>@import "theme.css";</style>', 'linked-files'],
  ['<image width="9" href="a.png"/>', 'linked-pictures'],
  ['<text y="50">a\u{10fffd}</text>', 'glyphs'],
  ['<text y="50">\u0379\u{f0001}</text>', 'glyphs'],
  ['<style>@font-face{font-family:"Own";src:url(data:,)}</style><text font-family="Own, serif">a</text>', 'fonts'],
  ['<script>draw()</script>', 'scripts'],
  ['<flowRoot><flowRegion><path d="M0 0h9v9z"/></flowRegion><flowPara>a</flowPara></flowRoot>', 'shaped-text'],
  ['<path id="p" d="q"/><text><textPath href="#p">a</textPath></text>', 'shaped-text'],
  ['<filter id="f"><feImage href="#r"/></filter>', 'styles'],
  ['<text rotate="40">a</text>', 'text-layout'],
  ['<rect style="transform:rotate(9deg);transform-box:fill-box"/>', 'styles'],
])('%s is named as %s', async (body, part) => expect((await drawn(page(body))).lost).toEqual([part]));

test('an opaque drawing gets no grey margin where its enlarged size is rounded', async () => {
  expect((await prepareImage(page(''))).receipt.changes).not.toContain('flattened');
});

test('letters that a font has are not named, even those that look like a box', async () => {
  expect((await drawn(page('<text y="50">Größe Ωμέγα Жук □ ■ ▯ 0</text>'))).lost).toEqual([]);
});

test('an embedded picture that is cut short is named, beside what else is lost', async () => {
  const { note } = await drawn(page(`<script/>${image(await cutPng(), 'png')}${image(await png(), 'png')}`));
  expect(note).toBe(
    'The SVG is drawn without whatever its scripts would draw; and an embedded picture that cannot be opened.',
  );
});

test('entities and variables that multiply are stopped', async () => {
  const steps = Array.from({ length: 40 }, (_, i) => i + 1);
  const entities = steps.map((i) => `<!ENTITY e${i} "&e${i - 1};&e${i - 1};">`).join('');
  const { receipt } = await prepareImage(Buffer.from(`<!DOCTYPE svg [${entities}]>${page('<text>&e40;</text>')}`));
  expect(receipt.detail).toMatch(/entities expand too far/);
  const variables = steps.map((i) => `--v${i}:var(--v${i - 1}) var(--v${i - 1});`).join('');
  expect((await drawn(page(styled(`svg{--v0:a;${variables}} .a{fill:var(--v40, ${OK})}`)))).middle).toEqual(GREEN);
});
