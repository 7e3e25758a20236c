import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { MurError, messageOf, systemCode } from '../../base/errors.ts';
import { tuneSharp } from '../../image/tuning.ts';
import type { Side } from '../../media/compare/compare.ts';
import { type Comparison, compare } from '../../media/compare/compare-files.ts';
import { linesFor, notesOn, omissionsOf, verdictOf } from '../../media/compare/wording.ts';
import { ImageLoader, idOf } from '../../media/image-loader.ts';
import { describeOmissions } from '../../media/omissions.ts';
import { formatPages } from '../../media/page-ranges.ts';
import type { SentReceipt } from '../../media/receipt.ts';
import { EXIT } from '../exit.ts';
import { inputOf, refuseStdinTwice } from '../input.ts';
import { type PasswordFlags, passwordsOf } from '../passwords.ts';
import { showProgress } from '../report.ts';
import { print, printJson, tell, tellAll } from '../terminal.ts';

interface DiffOptions extends PasswordFlags {
  page?: number;
  json?: boolean;
  out?: string;
  text?: boolean;
}

/** As with diff(1). */
const EXIT_DIFFERENT = 1;
/** Viewers do not open a much taller picture. */
const MAX_DRAWN_PAGES = 20;

export async function diff(files: [string, string], { page, json, out, text, password }: DiffOptions): Promise<void> {
  refuseStdinTwice(files);
  if (out && files.some((file) => resolve(file) === resolve(out))) {
    throw new MurError('usage', `--out would overwrite ${out}.`, 'Give it another name.');
  }
  tuneSharp();
  const loader = ImageLoader.inMemory(await passwordsOf({ password }));
  const candidates = files.map((name) => ({ source: 'message', name, open: () => loader.open(inputOf(name)) }));
  const compared = await compare(candidates, page, { mayBlock: true });
  if (Array.isArray(compared)) {
    const error = { code: 'image-withheld', message: 'Nothing was compared.' };
    if (json) printJson({ error, images: compared });
    for (const { name, detail } of compared) tell(`✗ ${name}: ${detail}`, 'red');
    process.exitCode = EXIT.withheld;
    return;
  }

  const result = text && compared.regions.length ? await withText(compared) : compared;
  const { a, b, same, hasPages } = result;
  const regions = result.regions.map(({ page, ...region }) => (hasPages ? { ...region, page } : region));
  const notes = notesOn(result, 'terminal');
  if (out) notes.push(...(await draw(result, out)));
  if (json) printJson({ same, regions, images: [a, b].map((side) => receiptOf(side, result)), notes });
  else if (regions.length) print(linesFor(result).join('\n'));
  tellAll([verdictOf(result), ...notes]);
  process.exitCode = same ? EXIT.done : EXIT_DIFFERENT;
}

async function withText(comparison: Comparison): Promise<Comparison> {
  const [{ withChangedText }, { noteReadFile }] = await Promise.all([
    import('../../text/changed-text.ts'),
    import('../../search/file-index.ts'),
  ]);
  const result = await withChangedText(comparison, { onProgress: showProgress });
  for (const { name, file } of [comparison.a, comparison.b]) noteReadFile(name, file.sha256);
  return result;
}

/** Gives a note on which pages the picture has. */
async function draw(comparison: Comparison, path: string): Promise<string[]> {
  const { markedPages, pagesToMark } = await import('../../media/compare/mark.ts');
  const pages = pagesToMark(comparison)
    .slice(0, MAX_DRAWN_PAGES)
    .sort((one, other) => one.page - other.page);
  await writeFile(path, await markedPages(comparison, pages)).catch((error: unknown) => {
    const cause = `Cannot write ${path} (${systemCode(error) ?? messageOf(error)}).`;
    throw new MurError('usage', cause, 'Give --out a file in a folder that you may write to.');
  });
  return comparison.pages.length > 1 ? [`${path} shows ${formatPages(pages.map(({ page }) => page))}.`] : [];
}

function receiptOf(side: Side, { pages, isWhole }: Comparison): SentReceipt {
  const page = pages[0]?.page ?? 1;
  const { source, name, file, size } = side;
  const original = { mimeType: file.type.mimeType, bytes: file.byteLength, ...size };
  const omissions = omissionsOf(side, page, isWhole);
  const note = describeOmissions(omissions, 'terminal').join(' ');
  const id = idOf(file.sha256, { page });
  return { id, source, name, status: 'ready', original, sent: [], changes: [], ...(note && { note, omissions }) };
}
