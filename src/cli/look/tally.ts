// What a person sees of `--each`: a receipt for each file, the progress bar, and the closing total.

import { count } from '../../base/format.ts';
import type { Outcome } from '../../batch/batch.ts';
import type { Expanded } from '../../batch/folders.ts';
import { type Asking, gapsIn } from '../../batch/remarks.ts';
import { markOf } from '../../batch/values.ts';
import { innerReadingOf } from '../../files/identity.ts';
import { isDrawn } from '../../media/receipt.ts';
import { type Notice, noticeText } from '../../turn/report/notice.ts';
import { EXIT } from '../exit.ts';
import { statusBar, tellOutcome } from '../report.ts';
import { setStatus } from '../terminal.ts';

const MAX_NAMED = 5;

export class Tally {
  readonly #files: number;
  readonly #asking: Asking;
  readonly #ends = { good: 0, declined: 0, earlier: 0, withheld: 0, failed: 0 };
  readonly #tokens = { input: 0, output: 0 };
  readonly #started = performance.now();
  /** The Office files, mails and files inside others that were asked about. */
  readonly #added: string[] = [];
  #incomplete = 0;
  #copies = 0;
  #marked = 0;
  #isMarked = false;

  constructor(files: number, asking: Asking) {
    this.#files = files;
    this.#asking = asking;
    this.#draw();
  }

  get exitCode(): number {
    return this.#ends.failed ? EXIT.failed : this.#ends.withheld ? EXIT.withheld : EXIT.done;
  }

  get isComplete(): boolean {
    return this.#done === this.#files;
  }

  get hasMarks(): boolean {
    return this.#marked > 0;
  }

  add({ file, how, result, repeatsFault }: Outcome): void {
    const original = result?.images[0]?.original;
    if (how !== 'earlier' && ((original && !isDrawn(original)) || innerReadingOf(file))) this.#added.push(file);
    if (how === 'earlier' || !result) this.#ends.earlier++;
    else if (result.error) {
      const isWithheld = result.error.code === 'image-withheld';
      this.#ends[isWithheld ? 'withheld' : 'failed']++;
      // The receipt of a withheld picture says it all.
      tellOutcome(isWithheld || repeatsFault ? { images: result.images } : result);
    } else {
      this.#ends[result.unsure ? 'declined' : 'good']++;
      if (gapsIn(result, this.#asking).length) this.#incomplete++;
      if (Object.values(result.evidence ?? {}).some(markOf)) this.#marked++;
      if (how === 'copy') this.#copies++;
      else {
        this.#tokens.input += result.usage.input_tokens;
        this.#tokens.output += result.usage.output_tokens;
        tellOutcome({ ...result, notices: result.notices?.filter((notice) => this.#isNews(notice)).map(noticeText) });
      }
    }
    this.#draw();
  }

  /** A sheet that was begun when such files were passed over gains rows that its owner may not expect. */
  addedLines(): string[] {
    if (!this.#ends.earlier || !this.#added.length) return [];
    return [
      `Added ${count(this.#added.length, 'row')} for Office files, mail or ZIPs: ${firstNames(this.#added.sort())}.`,
    ];
  }

  total(verb: string): string {
    const { good, declined, earlier, withheld, failed } = this.#ends;
    const among = counted({ 'as a copy': this.#copies, incomplete: this.#incomplete, 'to check': this.#marked });
    const others = {
      declined,
      'answered earlier': earlier,
      'not shown': withheld,
      failed,
      'not asked yet': this.#files - this.#done,
    };
    const parts = [`${good} ${verb}${among.length ? ` (${among.join(', ')})` : ''}`, ...counted(others)];
    const seconds = ((performance.now() - this.#started) / 1000).toFixed(1);
    const [input, output] = [this.#tokens.input, this.#tokens.output].map((amount) => amount.toLocaleString('en'));
    const tokens = this.#tokens.input + this.#tokens.output ? ` Tokens: ${input} in, ${output} out.` : '';
    return `${count(this.#files, 'file')}: ${parts.join(', ')}, in ${seconds} s.${tokens}`;
  }

  /** The notice that the small model answered is shown once a run. */
  #isNews({ kind }: Notice): boolean {
    if (kind !== 'small-model' && kind !== 'small-model-invents') return true;
    const isFirst = !this.#isMarked;
    this.#isMarked = true;
    return isFirst;
  }

  get #done(): number {
    return Object.values(this.#ends).reduce((sum, amount) => sum + amount);
  }

  #draw(): void {
    setStatus(statusBar('Looking', this.#done, this.#files, 'items'));
  }
}

export function passedOverLines({ subfolders, unreadable, others }: Expanded['passedOver']): string[] {
  const line = (paths: string[], noun: string, remedy: string): string[] =>
    paths.length ? [`Passed over ${count(paths.length, noun)}: ${firstNames(paths)}. ${remedy}`] : [];
  return [
    ...line(subfolders, 'subfolder', 'Add -r to go through subfolders.'),
    ...line(unreadable, 'folder', 'Check the permissions.'),
    ...line(others, 'other file', 'Text files are read only when you name them.'),
  ];
}

function firstNames(paths: string[]): string {
  const more = paths.length > MAX_NAMED ? `, and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).join(', ').replace(/\s/g, ' ') + more;
}

function counted(amounts: Record<string, number>): string[] {
  return Object.entries(amounts).flatMap(([what, amount]) => (amount ? `${amount} ${what}` : []));
}
