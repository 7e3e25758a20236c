import { useLanguages } from '../../engine/models/ocr/index.ts';
import { tuneSharp } from '../../image/tuning.ts';
import { textOfLines } from '../../media/lines/line.ts';
import { formatMoment } from '../../media/video/time-range.ts';
import { readFileText } from '../../text/file-text.ts';
import { whySkipped } from '../../text/read-page.ts';
import type { PageLines } from '../../text/result.ts';
import { EXIT, exitCodeFor, interruption } from '../exit.ts';
import { inputOf } from '../input.ts';
import { showProgress } from '../report.ts';
import { type SelectionOptions, selectionOf } from '../selection.ts';
import { print, printJson, printPageBreak, setStatus, tell } from '../terminal.ts';

export async function text(
  files: string[],
  options: SelectionOptions & { json?: boolean; lang?: string },
): Promise<void> {
  useLanguages(options.lang);
  tuneSharp();
  const signal = interruption();
  const selection = selectionOf(options);
  let isFirst = true;
  let previous = '';
  const printPage = ({ page, at, lines }: PageLines): void => {
    const words = textOfLines(lines);
    // A frame is chosen for any change, such as a pointer that moves.
    if (at !== undefined && page > 1 && words === previous) return;
    if (!isFirst) printPageBreak();
    if (at !== undefined) print(`[${formatMoment(at)}]`);
    if (words) print(words);
    previous = words;
    isFirst = false;
  };

  for (const file of files) {
    const read: PageLines[] = [];
    let hasText = false;
    let hasSkipped = false;
    const onCached = async (sha256: string): Promise<void> =>
      (await import('../../search/file-index.ts')).noteReadFile(file, sha256);
    const error = await readFileText(
      inputOf(file),
      { ...selection, signal, onProgress: showProgress, onCached },
      (page) => {
        hasText ||= page.lines.length > 0;
        hasSkipped ||= Boolean(page.skipped);
        if (options.json) read.push(page);
        else printPage(page);
      },
    );
    setStatus('');
    if (signal.aborted) return;
    if (options.json) printJson({ file, pages: read, error });
    if (error) tell(`✗ ${file}: ${error.message}`, 'red');
    else if (hasSkipped) tell(`${file}: ${whySkipped()}`);
    else if (!hasText) tell(`No print was found in ${file}.`);
    if (error && process.exitCode !== EXIT.failed) process.exitCode = exitCodeFor(error);
  }
}
