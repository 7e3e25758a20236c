// How turns look to a person: receipts, progress, and an answer as it comes.

import { basename } from 'node:path';
import type { Asked } from '../agent/store/turn.ts';
import type { Failure } from '../base/errors.ts';
import { count, formatBytes } from '../base/format.ts';
import type { Progress } from '../base/progress.ts';
import type { Evidence } from '../extract/result.ts';
import { shortName } from '../files/inner-path.ts';
import { formatSize, sameSize } from '../image/geometry.ts';
import type { Output } from '../media/output.ts';
import type { Receipt } from '../media/receipt.ts';
import { isDrawn } from '../media/receipt.ts';
import { formatMoment } from '../media/video/time-range.ts';
import type { AnswerSource } from '../search/result.ts';
import { noticeText, notShownText } from '../turn/report/notice.ts';
import { placeOfSource } from '../turn/sources/wording.ts';
import type { TurnEvent } from '../turn/types.ts';
import { outputLines } from './outputs.ts';
import { complain, endLine, isOneOutput, setStatus, tell, write } from './terminal.ts';

const BAR_WIDTH = 24;
const SOURCE_WIDTH = 30;

type Unit = Extract<Progress, { type: 'progress' }>['unit'];

export function receiptLine(receipt: Receipt): string {
  const name = shortName(receipt.name).replace(/\s/g, ' ');
  if (receipt.status === 'withheld') return `✗ ${name} not shown: ${receipt.detail}`;
  const { original, sent, status, note } = receipt;
  const [first = original] = sent;
  const isVideo = original.seconds !== undefined;
  const unit = isVideo ? 'frame' : receipt.pages?.shown.length === sent.length ? 'page' : 'tile';
  const length = isVideo ? `, ${formatMoment(Math.round(10 * (original.seconds ?? 0)) / 10)}` : '';
  const went =
    sent.length > 1 || isVideo
      ? ` → ${count(sent.length, unit)} of ${formatSize(first)}`
      : sameSize(first, original)
        ? ''
        : ` → ${formatSize(first)}`;
  const how = { delivered: '', ready: ' (ready, not sent)', described: ` (described by ${receipt.describedBy})` };
  const shown = isDrawn(original) ? ` ${formatSize(original)}${length}${went}` : '';
  const redacted = receipt.changes.includes('redacted') ? ', redacted' : '';
  return `✓ ${name}${shown}${redacted}${how[status]}${note ? `. ${note}` : ''}`;
}

/** A message's texts, and its files by name. */
export function wordsOf(parts: Asked['parts']): string[] {
  return parts.map((part) => ('text' in part ? part.text : `[${basename(part.filename)}]`));
}

export function toolLine({ name, subject }: { name: string; subject: string }): string {
  return `· ${name} ${subject}`.replace(/\s+/g, ' ');
}

/** A line for each value that a person should look at. */
export function markedLines(evidence: Evidence = {}): string[] {
  return Object.entries(evidence).flatMap(([pointer, { status, page, detail, unsure }]) => {
    const name = pointer.slice(1).replaceAll('~1', '/').replaceAll('~0', '~') || 'The answer';
    if (unsure) return `? ${name} is left empty. ${detail}`;
    if (status === 'not-found') return `? ${name} is not in the text.`;
    return status === 'doubtful' ? `? ${name} is doubtful${page ? ` (page ${page})` : ''}. ${detail}` : [];
  });
}

export function sourceLines(sources: AnswerSource[] = []): string[] {
  const width = Math.min(SOURCE_WIDTH, Math.max(...sources.map(({ text }) => text.length)));
  return sources.map((source) => `  ${source.text.padEnd(width)}   ${placeOfSource(source)}`);
}

interface Outcome {
  images: Receipt[];
  outputs?: Output[];
  evidence?: Evidence;
  sources?: AnswerSource[];
  notices?: string[];
  error?: Failure;
}

/** `printed` is the reply on stdout. For a small model it says what was not shown, which is not told again just below. */
export function tellOutcome(
  { images, outputs = [], evidence, sources, notices = [], error }: Outcome,
  printed = '',
): void {
  const isNews = (line: string): boolean => !(printed.includes(line) && isOneOutput());
  for (const line of sourceLines(sources)) tell(line);
  for (const line of outputs.flatMap(outputLines)) tell(line);
  for (const receipt of images) {
    if (receipt.status !== 'withheld') tell(receiptLine(receipt), 'green');
    else if (isNews(notShownText(receipt))) tell(receiptLine(receipt), 'red');
  }
  for (const line of markedLines(evidence)) tell(line, 'red');
  for (const notice of notices.filter(isNews)) tell(notice);
  if (error) complain(error);
}

let lastMilestone = '';

export function showProgress(progress: Progress): void {
  if (progress.type === 'notice') {
    tell(progress.text);
    return;
  }
  const { label, done, total, unit } = progress;
  if (setStatus(done < total ? statusBar(label, done, total, unit) : '')) return;
  // A log gets a line for each quarter.
  const milestone = `${label} ${Math.floor((4 * done) / total)}`;
  if (milestone !== lastMilestone) tell(`${label}: ${amountOf(done, total, unit)}`);
  lastMilestone = milestone;
}

export function statusBar(label: string, done: number, total: number, unit: Unit): string {
  const filled = Math.round(BAR_WIDTH * Math.min(1, done / (total || 1)));
  return `${label} ${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${amountOf(done, total, unit)}`;
}

function amountOf(done: number, total: number, unit: Unit): string {
  return unit === 'bytes' ? `${formatBytes(done)} of ${formatBytes(total)}` : `${done} of ${total}`;
}

/** Draws one turn. Text is streamed only to a terminal: a pipe must never hold words that were taken back. */
export class TurnView {
  readonly #streams: boolean;
  #hasStreamed = false;

  constructor({ showsText }: { showsText: boolean }) {
    this.#streams = showsText && Boolean(process.stdout.isTTY);
    setStatus('Looking…');
  }

  readonly onEvent = (event: TurnEvent): void => {
    // Receipts and outputs are told at the end, when they are final.
    if (event.type === 'receipt' || event.type === 'output' || event.type === 'tool-failed') return;
    if (event.type === 'text') {
      if (!this.#streams) return;
      setStatus('');
      write(event.text);
      this.#hasStreamed = true;
      return;
    }
    if (event.type === 'tool') tell(toolLine(event), 'dim');
    else if (event.type === 'notice') tell(noticeText(event.notice));
    else if (event.type === 'progress') showProgress(event);
    else if (this.#hasStreamed) tell('(That answer broke off. It starts again.)', 'dim');
    if (event.type === 'tool' || event.type === 'restart') this.#hasStreamed = false;
    if (event.type !== 'progress' || event.done >= event.total) setStatus('Looking…');
  };

  /** Prints the answer, unless it has been streamed. */
  end(answer?: string): void {
    setStatus('');
    if (answer && !this.#hasStreamed) write(answer);
    endLine();
  }
}
