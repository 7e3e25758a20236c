// What a user should know beyond the receipts, and its words in a terminal and in JSON. The page has words of its own.

import { baseName, count, shellWord } from '../../base/format.ts';
import type { Grant } from '../../image/unshowable.ts';
import type { PasswordFault } from '../../media/locked.ts';
import { formatPages } from '../../media/page-ranges.ts';
import type { StopReason } from '../../models/adapter.ts';
import type { SkippedFile } from '../../search/result.ts';
import { FIND_A_STRONGER_ONE } from '../decline/reasons.ts';

type EarlyStop = Exclude<StopReason, 'end'>;

/** Stored with each turn, so a kind is never renamed. */
export type Notice =
  | { kind: 'answer-stopped'; reason: EarlyStop }
  | { kind: 'description-stopped'; name: string; reason: EarlyStop }
  | { kind: 'results-cut' }
  | { kind: 'too-many-tools'; taken: number; all: number }
  | { kind: 'mcp-server-failed'; server: string; fault: string }
  // Files that the text names.
  | { kind: 'file-cut'; name: string; wholeLines: number }
  | { kind: 'file-not-shown'; name: string; detail: string; grant?: Grant }
  | { kind: 'only-named'; name: string }
  | { kind: 'only-text'; name: string; pages: number[]; count: number }
  | { kind: 'no-reader'; name: string; cause: string }
  // A folder.
  | { kind: 'searched'; files: number; passages: number; usedFiles: number; isWhole: boolean }
  | { kind: 'not-searched'; files: SkippedFile[]; more: number }
  | { kind: 'only-a-part'; folders: string[] }
  // This turn and the earlier ones.
  | { kind: 'excluded' }
  | { kind: 'earlier-excluded' }
  | { kind: 'earlier-not-shown'; name: string; detail: string; password?: PasswordFault }
  | { kind: 'earlier-unmasked' }
  | { kind: 'earlier-dropped'; kept: number }
  | { kind: 'not-stored'; cause: string }
  // The built-in model.
  | { kind: 'model-not-asked' }
  | { kind: 'all-from-print' }
  /** Marks an answer as its own. */
  | { kind: 'small-model' }
  | { kind: 'small-model-caveat' }
  | { kind: 'not-printed'; figures: string[] }
  | { kind: 'small-model-invents' }
  | { kind: 'small-model-is-default'; other: string }
  /** Words that are the same everywhere, such as what a download will fetch. */
  | { kind: 'text'; text: string };

const STOPS: Record<EarlyStop, (what: string) => string> = {
  length: (what) => `The ${what} was cut off at the limit on its length.`,
  repetition: (what) => `The ${what} was stopped because the model began to repeat itself.`,
  incomplete: (what) => `The server ended the ${what} before it was complete.`,
  refusal: (what) => `The provider stopped the ${what} under its content policy.`,
};

export const SMALL_MODEL =
  'The built-in model is small: it misses things, declines much of what it cannot tell, and calls no tools.';
export const SMALL_MODEL_INVENTS =
  'The built-in model is small: values that the text holds are taken from there, but it may invent others.';

export function noticeText(notice: Notice): string {
  switch (notice.kind) {
    case 'answer-stopped':
      return STOPS[notice.reason]('answer');
    case 'description-stopped':
      return STOPS[notice.reason](`description of ${baseName(notice.name)}`);
    case 'results-cut':
      return "The model's context was full, so it got only the start of long results.";
    case 'too-many-tools':
      return `The model takes only the first ${notice.taken} of its ${notice.all} tools. Remove an MCP server.`;
    case 'mcp-server-failed':
      return `The tools of the MCP server "${notice.server}" are missing: ${notice.fault}.`;
    case 'file-cut': {
      const end = notice.wholeLines ? `line ${notice.wholeLines}` : 'the middle of its first line';
      return `${baseName(notice.name)} is too long for this model, which got it only up to ${end}.`;
    }
    case 'file-not-shown':
      return notShownText(notice);
    case 'only-named':
      return `${notice.name} is only named in the question, so the model did not get it. To show it, give it as a file.`;
    case 'only-text': {
      const part = notice.pages.length < notice.count ? `, for ${formatPages(notice.pages)} of ${notice.count}` : '';
      return `In place of its pictures, the model got the text that ${baseName(notice.name)} itself has${part}.`;
    }
    case 'no-reader':
      return `The text in the pictures of ${baseName(notice.name)} was not read. ${notice.cause}`;
    case 'searched': {
      const part = `${count(notice.passages, 'passage')} from ${notice.usedFiles} of them`;
      return `Searched ${count(notice.files, 'file')}; the model got ${notice.isWhole ? 'all that was read' : part}.`;
    }
    case 'not-searched':
      return [
        `${notice.files.length + notice.more} could not be read, or only in part:`,
        ...notice.files.map(({ file, reason }) => `  ${file}: ${reason}`),
        ...(notice.more ? [`  And ${notice.more} more.`] : []),
      ].join('\n');
    case 'only-a-part': {
      const files = notice.folders.length ? `${notice.folders.map(shellWord).join(' ')} -r` : 'FILE…';
      const command = `mur look "Read this." ${files} --each --fields 'vendor, date:date, total:number' --csv`;
      return `A sum, a count or a list from this part may be incomplete. To read every file into a table:\n  ${command}`;
    }
    case 'excluded':
      return 'Later prompts leave this turn out, so that it cannot make them fail too.';
    case 'earlier-excluded':
      return 'The model was not shown the failed turn before this one, so that it could not make this one fail too.';
    case 'earlier-not-shown':
      return `From earlier, ${notShownText(notice)}`;
    case 'earlier-unmasked':
      return 'Of the turns from before masking, the model gets your questions and files, but not the answers or the text that was read, which may hold secrets.';
    case 'earlier-dropped':
      return `The model now sees only the last ${count(notice.kept, 'picture')}. Name an earlier one to show it again.`;
    case 'not-stored':
      return `This turn is not stored yet, and is lost if the agent ends before it can be: ${notice.cause}`;
    case 'model-not-asked':
      return 'The model was not asked, since it could only guess.';
    case 'all-from-print':
      return "Every value comes from the document's text, all of which was read.";
    case 'small-model':
      return 'From the small built-in model, which can be wrong.';
    case 'small-model-caveat':
      return `${SMALL_MODEL}\n${FIND_A_STRONGER_ONE}`;
    case 'not-printed':
      return `Not found in the text, and so perhaps invented: ${notice.figures.join(', ')}`;
    case 'small-model-invents':
      return `${SMALL_MODEL_INVENTS}\n${FIND_A_STRONGER_ONE}`;
    case 'small-model-is-default':
      return `The built-in model answers, as the default. To use "${notice.other}": mur model default ${notice.other}`;
    case 'text':
      return notice.text;
  }
}

export function notShownText({ name, detail }: { name: string; detail: string }): string {
  return `${baseName(name)} was not shown: ${detail}`;
}

export function sameNotice(a: Notice, b: Notice): boolean {
  return noticeText(a) === noticeText(b);
}
