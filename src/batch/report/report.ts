// `--report`: one page that shows each value beside the place that it came from. Values to check come first.

import { accessSync, constants, createWriteStream, existsSync, mkdirSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { MurError } from '../../base/errors.ts';
import { inOrder } from '../../base/in-order.ts';
import { collectPiledGarbage } from '../../base/memory.ts';
import { readStart } from '../../base/text.ts';
import { Unshowable } from '../../image/unshowable.ts';
import type { RawResult } from '../../look/raw-result.ts';
import { ImageLoader, type Input } from '../../media/image-loader.ts';
import type { SentReceipt } from '../../media/receipt.ts';
import { isDrawn } from '../../media/receipt.ts';
import { MemoryStore } from '../../media/store.ts';
import { type Asking, problemOf } from '../remarks.ts';
import { cannotWrite } from '../sheet/writer.ts';
import { type CheckedValue, checkedValues, markedFirst, markOf } from '../values.ts';
import { head, isReport, type Section, type ShownValue, section, TAIL } from './markup.ts';
import { drawPage } from './pictures.ts';

/** Whole pages are most of a report's bytes. Past this many sections, only cut-outs are shown. */
const MAX_WITH_PAGES = 300;
const DRAW_AHEAD = 1;
const START_BYTES = 512;
const NO_RESULT = 'Its row is from a sheet without a ledger, or was typed in. Delete the row to have it asked again.';

export interface Reported {
  name: string;
  /** The file's index in the run. */
  place: number;
  result?: RawResult;
  /** Opens the file that has this name in a receipt. */
  inputOf(name: string): Input;
}

/** What is kept of a result until the report is written. */
interface Entry extends Omit<Reported, 'result'> {
  problem: string;
  values: CheckedValue[];
  files: { id: string; name: string; bytes: number; firstPage: number }[];
}

export class Report {
  readonly path: string;
  readonly #asking: Asking;
  readonly #entries: Entry[] = [];

  /** Refuses a path now, before answers are paid for. */
  constructor(path: string, asking: Asking) {
    // `--report *.jpg` must not write over a picture.
    if (!/\.html?$/i.test(path) || (existsSync(path) && !statSync(path).isFile())) {
      throw new MurError('usage', `--report writes an HTML file, and ${path} is none.`, 'Name one like report.html.');
    }
    refuseOtherFile(path);
    try {
      mkdirSync(dirname(path), { recursive: true });
      accessSync(dirname(path), constants.W_OK);
    } catch (error) {
      throw cannotWrite(path, error);
    }
    this.path = path;
    this.#asking = asking;
  }

  add({ result, ...reported }: Reported): void {
    const values = result && !result.error ? checkedValues(result) : [];
    const attached = (result?.error ? [] : (result?.images ?? [])).filter(
      (receipt): receipt is SentReceipt => receipt.status !== 'withheld' && receipt.source === 'message',
    );
    this.#entries.push({
      ...reported,
      problem: result ? problemOf(result, this.#asking) : NO_RESULT,
      values: markedFirst(values),
      files: attached
        .filter(({ original }) => isDrawn(original))
        .map(({ id, name, original, pages }) => ({
          id,
          name,
          bytes: original.bytes,
          firstPage: pages?.shown[0] ?? this.#asking.selection.pages?.[0]?.[0] ?? 1,
        })),
    });
  }

  /** Whole or not at all. `onProgress` gets the number of files that are done. */
  async write(onProgress: (done: number, total: number) => void, signal?: AbortSignal): Promise<void> {
    const entries = this.#entries.toSorted((a, b) => rankOf(a) - rankOf(b) || a.place - b.place);
    const values = entries.flatMap((entry) => entry.values);
    const top = head({
      question: this.#asking.question,
      files: entries.length,
      filesToCheck: entries.filter((entry) => entry.problem || entry.values.some(markOf)).length,
      values: values.length,
      found: values.filter(({ status }) => status === 'found').length,
      marked: values.filter(markOf).length,
    });
    const draw = async ([place, entry]: [number, Entry]): Promise<string> =>
      section(await sectionOf(entry, place < MAX_WITH_PAGES), place);
    async function* parts(): AsyncGenerator<string> {
      yield top;
      let done = 0;
      for await (const part of inOrder([...entries.entries()], draw, DRAW_AHEAD)) {
        yield part;
        onProgress(++done, entries.length);
        collectPiledGarbage();
      }
      yield TAIL;
    }

    const draft = `${this.path}.${process.pid}.part`;
    try {
      await pipeline(parts, createWriteStream(draft), { signal });
      refuseOtherFile(this.path);
      await rename(draft, this.path);
    } catch (error) {
      if (error instanceof MurError) throw error;
      if (!signal?.aborted) throw cannotWrite(this.path, error);
    } finally {
      await rm(draft, { force: true });
    }
  }
}

function refuseOtherFile(path: string): void {
  if (!existsSync(path) || !statSync(path).size || isReport(startOf(path))) return;
  const cause = `${path} exists and is not an earlier report, so it is left as it is.`;
  throw new MurError('usage', cause, 'Give --report another name, or delete that file.');
}

function startOf(path: string): string {
  try {
    return readStart(path, START_BYTES);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

function rankOf({ values, problem }: Entry): number {
  return values.some(markOf) ? 0 : problem ? 1 : 2;
}

async function sectionOf(entry: Entry, withPages: boolean): Promise<Section> {
  const values: ShownValue[] = entry.values.map((value, i) => ({ ...value, number: i + 1 }));
  const shown: Section = { name: entry.name, problems: entry.problem ? [entry.problem] : [], values, pages: [] };
  for (const { id, name, bytes, firstPage } of entry.files) {
    const own = values.filter(({ image, box }) => image === id && box);
    // A value that was not found is looked for by eye, so there is always a page.
    const numbers = own.length ? [...new Set(own.map(({ page = 1 }) => page))].sort((a, b) => a - b) : [firstPage];
    try {
      const source = await new ImageLoader(new MemoryStore()).open(entry.inputOf(name));
      if (source.byteLength !== bytes) throw new Unshowable('damaged', 'It has changed since it was asked about.');
      for (const number of numbers) {
        const page = await drawPage(source, number);
        const onPage = own.filter(({ page = 1 }) => page === number);
        for (const value of onPage) value.cutOut = value.box && (await page.around(value.box));
        const caption = entry.files.length > 1 ? `${name}, page ${number}` : `Page ${number}`;
        if (withPages) shown.pages.push({ caption, picture: await page.whole(), values: onPage });
      }
    } catch (error) {
      if (!(error instanceof Unshowable)) throw error;
      shown.problems.push(`${name} cannot be shown here. ${error.message}`);
    }
  }
  return shown;
}
