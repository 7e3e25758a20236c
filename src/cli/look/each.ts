import pLimit from 'p-limit';
import { MurError } from '../../base/errors.ts';
import { count } from '../../base/format.ts';
import { collectPiledGarbage } from '../../base/memory.ts';
import { expandFolders } from '../../batch/folders.ts';
import { OutFile } from '../../batch/out-file.ts';
import { jsonLinesTable } from '../../batch/table.ts';
import type { Looker } from '../../look/looker.ts';
import type { LookResult } from '../../look/result.ts';
import { noticeText } from '../../turn/report/notice.ts';
import type { Attachment } from '../../turn/types.ts';
import { EXIT, interruption } from '../exit.ts';
import { showProgress, statusBar, tellOutcome } from '../report.ts';
import { setStatus, tell, write } from '../terminal.ts';

const USUAL_JOBS = 4;

export interface EachOptions {
  jobs?: number;
  csv?: boolean;
  out?: string;
  dryRun?: boolean;
}

export async function lookAtEach(
  looker: Looker,
  question: string,
  paths: string[],
  attach: (file: string) => Attachment,
  options: EachOptions,
): Promise<void> {
  if (options.out !== undefined && options.dryRun) {
    throw new MurError('usage', 'A dry run has no answers for --out.', 'Leave one of the two out.');
  }
  const table =
    options.csv || /\.csv$/i.test(options.out ?? '')
      ? (await import('../../batch/csv-table.ts')).csvTable(looker.format)
      : jsonLinesTable(looker.format);
  const { files, passedOver } = await expandFolders(paths);
  if (!files.length) {
    throw new MurError(
      'usage',
      `There are no pictures in ${paths.join(', ')}.`,
      'Folders inside it are not searched; name them too.',
    );
  }
  const out = options.out === undefined ? undefined : new OutFile(options.out, table, files);
  const wanted = out ? [...new Set(files)] : files;
  const pending = wanted.filter((file) => !out?.hasAnswer(file));

  const signal = interruption();
  // Once, since a download that fails would fail for every file.
  if (pending.length && !options.dryRun && (await looker.model.pull(showProgress, signal))) {
    tell(noticeText({ kind: 'small-model' }));
  }
  const tally = new Tally(pending.length);
  // The built-in engine answers in order, so more jobs would only wait.
  const limit = pLimit(options.jobs ?? (looker.model.isEmbedded ? 1 : USUAL_JOBS));
  const answer = async (file: string): Promise<string> => {
    const result = signal.aborted ? undefined : await looker.ask(question, [attach(file)], () => {}, signal);
    if (!result || result.error?.code === 'canceled') return '';
    const row = table.row(file, result);
    out?.add(row);
    tally.add(result);
    collectPiledGarbage();
    return row.text;
  };

  if (!out) write(table.header());
  const rows = pending.map((file) => limit(answer, file));
  const printInOrder = async (): Promise<void> => {
    for (const row of rows) write(await row);
  };
  try {
    await Promise.all([...rows, out ? undefined : printInOrder()]);
  } finally {
    limit.clearQueue();
    setStatus('');
  }
  out?.finish();
  tell(
    tally.total({ earlier: wanted.length - pending.length, passedOver, verb: options.dryRun ? 'ready' : 'answered' }),
  );
  if (out && signal.aborted) tell('Run the same command again to go on.');
  process.exitCode = tally.exitCode;
}

class Tally {
  readonly #asked: number;
  readonly #ends = { good: 0, withheld: 0, failed: 0 };
  readonly #started = performance.now();

  constructor(asked: number) {
    this.#asked = asked;
    this.#draw();
  }

  get exitCode(): number {
    return this.#ends.failed ? EXIT.failed : this.#ends.withheld ? EXIT.withheld : EXIT.done;
  }

  add(result: LookResult): void {
    const end = !result.error ? 'good' : result.error.code === 'image-withheld' ? 'withheld' : 'failed';
    this.#ends[end]++;
    // The receipt of a withheld picture says it all.
    tellOutcome(end === 'withheld' ? { images: result.images } : result);
    this.#draw();
  }

  total({ earlier, passedOver, verb }: { earlier: number; passedOver: number; verb: string }): string {
    const { good, withheld, failed } = this.#ends;
    const others = {
      'answered earlier': earlier,
      'not shown': withheld,
      failed,
      'not asked yet': this.#asked - this.#done,
    };
    const parts = [
      `${good} ${verb}`,
      ...Object.entries(others).flatMap(([what, amount]) => (amount ? `${amount} ${what}` : [])),
    ];
    const seconds = ((performance.now() - this.#started) / 1000).toFixed(1);
    const skipped = passedOver ? ` Passed over ${count(passedOver, 'other item')} in the folder.` : '';
    return `${count(this.#asked + earlier, 'file')}: ${parts.join(', ')}, in ${seconds} s.${skipped}`;
  }

  get #done(): number {
    return this.#ends.good + this.#ends.withheld + this.#ends.failed;
  }

  #draw(): void {
    setStatus(statusBar('Looking', this.#done, this.#asked, 'items'));
  }
}
