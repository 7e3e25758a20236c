import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { MurError, messageOf, systemCode } from '../../base/errors.ts';
import { type Comparison, compare, type Side } from '../../vision/diff/compare.ts';
import { lineFor, notesOn, omissionsOf, verdictOf } from '../../vision/diff/wording.ts';
import { ImageLoader, idOf } from '../../vision/image-loader.ts';
import { describeOmissions } from '../../vision/omissions.ts';
import type { SentReceipt } from '../../vision/receipt.ts';
import { MemoryStore } from '../../vision/store.ts';
import { tuneSharp } from '../../vision/tuning.ts';
import { EXIT } from '../exit.ts';
import { inputOf, refuseStdinTwice } from '../input.ts';
import { print, printJson, tell, tellAll } from '../terminal.ts';

interface DiffOptions {
  page?: number;
  json?: boolean;
  out?: string;
}

/** As with diff(1). */
const EXIT_DIFFERENT = 1;

export async function diff(files: [string, string], { page, json, out }: DiffOptions): Promise<void> {
  refuseStdinTwice(files);
  if (out && files.some((file) => resolve(file) === resolve(out))) {
    throw new MurError('usage', `--out would overwrite ${out}.`, 'Give it another name.');
  }
  tuneSharp();
  const loader = new ImageLoader(new MemoryStore());
  const candidates = files.map((name) => ({ source: 'message', name, open: () => loader.open(inputOf(name)) }));
  const result = await compare(candidates, page);
  if (Array.isArray(result)) {
    const error = { code: 'image-withheld', message: 'Nothing was compared.' };
    if (json) printJson({ error, images: result });
    for (const { name, detail } of result) tell(`✗ ${name}: ${detail}`, 'red');
    process.exitCode = EXIT.withheld;
    return;
  }

  const { a, b, same, regions } = result;
  const notes = notesOn(result, 'terminal');
  if (out) await draw(result, out);
  if (json) printJson({ same, regions, images: [a, b].map((side) => receiptOf(side, result)), notes });
  else if (regions.length) print(regions.map(lineFor).join('\n'));
  tellAll([verdictOf(result), ...notes]);
  process.exitCode = same ? EXIT.done : EXIT_DIFFERENT;
}

async function draw(comparison: Comparison, path: string): Promise<void> {
  const { marked } = await import('../../vision/diff/mark.ts');
  await writeFile(path, await marked(comparison)).catch((error: unknown) => {
    const cause = `Cannot write ${path} (${systemCode(error) ?? messageOf(error)}).`;
    throw new MurError('usage', cause, 'Give --out a file in a folder that you may write to.');
  });
}

function receiptOf(side: Side, { page }: Comparison): SentReceipt {
  const { source, name, file, size } = side;
  const original = { mimeType: file.type.mimeType, bytes: file.byteLength, ...size };
  const omissions = omissionsOf(side, page);
  const note = describeOmissions(omissions, 'terminal').join(' ');
  const id = idOf(file.sha256, { page });
  return { id, source, name, status: 'ready', original, sent: [], changes: [], ...(note && { note, omissions }) };
}
