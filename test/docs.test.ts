// The manual's links. A heading that is reworded breaks those that point to it, and nothing else would notice.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/world.ts';

const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'));

const proseOf = (path: string) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(path: string): string[] {
  const headings = proseOf(path).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function isBroken(link: string, page: string): boolean {
  const [file, anchor] = link.split('#');
  const target = file ? resolve(dirname(page), file) : page;
  return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
}

test.each(PAGES)('every link of %s leads to a file and a heading', (name) => {
  const page = join(ROOT, name);
  const links = proseOf(page).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  expect(links.filter((link) => isBroken(link, page))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  expect(PAGES.filter((name) => name !== 'README.md' && !readme.includes(`](${name})`))).toEqual([]);
});
