import { statSync } from 'node:fs';
import { ANY_SERVER_TYPES, type FitLimits } from '../../image/limits.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { hasPictureName } from '../../media/file-type.ts';
import { fitView } from '../../media/fit-view.ts';
import { contentOf, openFile, readType } from '../../media/read.ts';
import { Source } from '../../media/source.ts';

const SMALL: FitLimits = { types: ANY_SERVER_TYPES, maxEdge: 64, maxBytes: 100_000, maxTiles: 1, coverAll: true };
/** A file shorter than this may not show its type yet. */
const MIN_HEAD_BYTES = 16;

/** Whether the file may still be being written. Only decoding tells, since a scanner can pause for long between pages. */
export async function isUnfinished(path: string): Promise<boolean> {
  try {
    if (statSync(path).size < MIN_HEAD_BYTES) return true;
    if (!hasPictureName(path) && !(await readType(await openFile(path)))) return false;
    const source = await Source.of(await contentOf(await openFile(path)));
    if (await source.has('contents')) await source.contents(1);
    else return Boolean((await fitView(source, {}, SMALL)).omissions.some(({ kind }) => kind === 'cut-off'));
    return false;
  } catch (error) {
    return error instanceof Unshowable && error.reason === 'damaged';
  }
}
