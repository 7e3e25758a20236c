// The report's HTML. `html` escapes all that is put into it, and the page may load and run nothing.
import { html, raw } from 'hono/html';
import { count } from '../../base/format.ts';
import { printable } from '../../base/text.ts';
import type { Region } from '../../image/geometry.ts';
import { type CheckedValue, markOf } from '../values.ts';
import type { Picture } from './pictures.ts';
import { STYLE } from './style.ts';

type Markup = ReturnType<typeof html>;

export interface ShownValue extends CheckedValue {
  /** The value's place in its section, from 1. Its box on the page has that number too. */
  number: number;
  cutOut?: Picture;
}

export interface ShownPage {
  caption: string;
  picture: Picture;
  values: ShownValue[];
}

export interface Section {
  name: string;
  /** Why an answer or a picture is missing, in part or whole. */
  problems: string[];
  values: ShownValue[];
  pages: ShownPage[];
}

export interface Summary {
  question: string;
  files: number;
  /** Files with a marked value or a problem. */
  filesToCheck: number;
  values: number;
  found: number;
  marked: number;
}

export const TAIL = '</main></body></html>\n';

/** Every report starts so, and a page that a person wrote does not. */
export function isReport(start: string): boolean {
  return /^<!doctype html>\n<html lang="en"><head>.*\n<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">\n<title>/.test(
    start,
  );
}

export function head({ question, files, filesToCheck, values, found, marked }: Summary): string {
  const title = filesToCheck
    ? `${filesToCheck} of ${count(files, 'file')} to check`
    : `${count(files, 'file')}, none to check`;
  const rest = values - found - marked;
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title}</title><style>${raw(STYLE)}</style></head><body>
<header><h1>${title}</h1><p>“${printable(question)}”</p>
<p>${count(values, 'value')}: ${found} found in the text, ${marked} to check${rest ? `, ${rest} that the text cannot confirm` : ''}.</p>
</header><main>
`);
}

export function section({ name, problems, values, pages }: Section, place: number): string {
  const idOf = ({ number }: ShownValue): string => `v${place}-${number}`;
  return String(html`<section><h2>${printable(name)}</h2>
${problems.map((problem) => html`<p class="problem">${printable(problem)}</p>`)}
<div class="values">${values.map((value) => row(value, idOf(value)))}</div>
<div class="pages">${pages.map((page) => figure(page, idOf))}</div>
</section>
`);
}

function row(shown: ShownValue, id: string): Markup {
  const { number, label, value, status, page, box, text = '', detail, cutOut } = shown;
  const words = markOf(shown) ?? (status === 'found' ? 'found' : 'not checked');
  const source = cutOut && box ? framed(cutOut, text, html`<i style="${placed(box, cutOut)}"></i>`) : printable(text);
  return html`<div class="value ${toneOf(shown)}" id="${id}">
<div><p class="label"><b>${number}</b> ${printable(label)}</p>
${value === null ? html`<p class="said empty">empty</p>` : html`<p class="said">${printable(String(value))}</p>`}
<p class="status">${words}${page && page > 1 ? `, page ${page}` : ''}${detail ? `: ${printable(detail)}` : ''}</p></div>
<div>${source}</div></div>`;
}

function figure({ caption, picture, values }: ShownPage, idOf: (value: ShownValue) => string): Markup {
  const boxes = values.map(
    (value) =>
      value.box &&
      html`<a class="${toneOf(value)}" href="#${idOf(value)}" title="${printable(value.label)}" style="${placed(value.box, picture)}"><b>${value.number}</b></a>`,
  );
  return html`<figure>${framed(picture, caption, html`${boxes}`)}<figcaption>${printable(caption)}</figcaption></figure>`;
}

function framed({ url, width, height }: Picture, alt: string, boxes: Markup): Markup {
  return html`<span class="frame"><img src="${url}" width="${width}" height="${height}" alt="${printable(alt)}">${boxes}</span>`;
}

function toneOf(value: CheckedValue): string {
  return markOf(value) ? 'marked' : value.status;
}

function placed({ x, y, width, height }: Region, { region }: Picture): string {
  const share = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
  const [left, top] = [share(x - region.x, region.width), share(y - region.y, region.height)];
  return `left:${left};top:${top};width:${share(width, region.width)};height:${share(height, region.height)}`;
}
