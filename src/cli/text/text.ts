import { MurError } from '../../base/errors.ts';
import { count } from '../../base/format.ts';
import { optimiseSparingly } from '../../base/jit.ts';
import { useLanguages } from '../../engine/models/ocr/index.ts';
import { innerPath } from '../../files/inner-path.ts';
import { tuneSharpOnceLoaded } from '../../image/late-tuning.ts';
import { type Table, tablesOverPages } from '../../media/lines/tables/index.ts';
import { alignedLines, markdownLines } from '../../media/lines/tables/written.ts';
import { formatMoment } from '../../media/video/time-range.ts';
import { publicPage, readFileText } from '../../text/file-text.ts';
import { joinedRows, joinTables } from '../../text/joined-tables.ts';
import { whySkipped } from '../../text/read-page.ts';
import type { FileText, PageLines } from '../../text/result.ts';
import type { TextPage } from '../../text/text-page.ts';
import { withTypedPasswords } from '../ask-passwords.ts';
import { EXIT, exitCodeFor, interruption } from '../exit.ts';
import { inputOf } from '../input.ts';
import { type PasswordFlags, passwordsOf } from '../passwords.ts';
import { showProgress } from '../report.ts';
import { type SelectionOptions, selectionOf } from '../selection.ts';
import { print, printJson, printLines, printPageBreak, setStatus, tell, write } from '../terminal.ts';
import type { FoundTable } from './table-output.ts';

interface TextOptions extends SelectionOptions, PasswordFlags {
  json?: boolean;
  markdown?: boolean;
  tables?: boolean;
  out?: string;
  lang?: string;
}

/** One of the forms in which the command gives what it reads. */
interface Output {
  onPage(page: TextPage, file: string): void;
  onFile?(result: Omit<FileText, 'pages'>): void;
  /** Not called after Ctrl-C. */
  onEnd?(): Promise<void>;
}

/** From the launcher: the code that this run compiles is kept for all later ones. */
declare const IS_CACHING: boolean;

export async function text(files: string[], options: TextOptions): Promise<void> {
  useLanguages(options.lang);
  tuneSharpOnceLoaded();
  if (IS_CACHING) await import('../../image/pixels.ts');
  const selection = selectionOf(options);
  const output = await outputFor(options);
  const passwords = await withTypedPasswords(files, await passwordsOf(options));
  const signal = interruption();

  for (const file of files) {
    let hasText = false;
    let hasSkipped = false;
    const onCached = async (sha256: string): Promise<void> =>
      (await import('../../search/file-index.ts')).noteReadFile(file, sha256);
    const error = await readFileText(
      { name: file, content: inputOf(file) },
      { ...selection, passwords, signal, onProgress: showProgress, onCached },
      (page) => {
        if (page.page > 1) optimiseSparingly();
        hasText ||= page.lines.length > 0;
        hasSkipped ||= Boolean(page.skipped);
        output.onPage(page, file);
      },
    );
    setStatus('');
    if (signal.aborted) return;
    output.onFile?.({ file, error });
    if (error) tell(`✗ ${file}: ${error.message}`, 'red');
    else if (hasSkipped) tell(`${file}: ${whySkipped()}`);
    else if (!hasText) tell(`No print was found in ${file}.`);
    if (error && process.exitCode !== EXIT.failed) process.exitCode = exitCodeFor(error);
  }
  await output.onEnd?.();
}

async function outputFor({ json, markdown, tables, out }: TextOptions): Promise<Output> {
  if (tables || out !== undefined) return tablesOutput(out);
  return json ? jsonOutput() : textOutput(markdown ? markdownLines : alignedLines);
}

function textOutput(linesOf: typeof markdownLines): Output {
  const tablesOn = tablesOverPages();
  let isFirst = true;
  let lastFrame: string | undefined;
  return {
    onPage({ page, at, inner, lines }, file) {
      const tables = tablesOn({ page, at, lines });
      const frame = at === undefined ? undefined : [...linesOf(lines, tables)].join('\n');
      // A frame is chosen for any change, such as a pointer that moves.
      if (frame !== undefined && page > 1 && frame === lastFrame) return;
      if (!isFirst) printPageBreak();
      if (inner && page === 1) print(`[${innerPath(file, inner)}]`);
      if (at !== undefined) print(`[${formatMoment(at)}]`);
      printLines(linesOf(lines, tables));
      [isFirst, lastFrame] = [false, frame];
    },
  };
}

function jsonOutput(): Output {
  const pages: PageLines[] = [];
  return {
    onPage: (page) => pages.push(publicPage(page)),
    onFile: ({ file, error }) => printJson({ file, pages: pages.splice(0), error }),
  };
}

async function tablesOutput(out: string | undefined): Promise<Output> {
  if (out !== undefined && !/\.xlsx$/i.test(out)) {
    throw new MurError('usage', '--out takes a file that ends in .xlsx.', 'For CSV, use --tables > tables.csv');
  }
  const { csvOf, refuseExisting, writeWorkbook } = await import('./table-output.ts');
  if (out) await refuseExisting(out);
  const pages: { page: number; tables: Table[] }[] = [];
  const files: FoundTable[][] = [];
  const tablesOn = tablesOverPages();
  let total = 0;
  return {
    onPage: (page) => pages.push({ page: page.page, tables: tablesOn(page) }),
    onFile({ file, error }) {
      const found = joinTables(pages.splice(0), ({ tables }) => tables).map((parts) => ({
        rows: joinedRows(parts).map((cells) => cells.map((cell) => cell.text)),
        hasHeader: Boolean(parts[0]?.table.hasHeader),
      }));
      if (!found.length && !error) tell(`No table was found in ${file}.`);
      if (out) files.push(found);
      else for (const [i, table] of found.entries()) write((total + i ? '\n' : '') + csvOf(table));
      total += found.length;
    },
    async onEnd() {
      if (!total) process.exitCode ||= EXIT.failed;
      if (!total || !out) return;
      await writeWorkbook(out, files);
      tell(`Wrote ${count(total, 'table')} to ${out}.`);
    },
  };
}
