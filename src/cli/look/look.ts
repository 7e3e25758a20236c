import { failureOf, MurError } from '../../base/errors.ts';
import { useLanguages } from '../../engine/models/ocr/index.ts';
import { isFolder } from '../../files/identity.ts';
import { Looker } from '../../look/looker.ts';
import { worded } from '../../look/raw-result.ts';
import type { LookResult } from '../../look/result.ts';
import type { Input } from '../../media/image-loader.ts';
import type { Passwords } from '../../media/locked.ts';
import { contentOfStream } from '../../media/read.ts';
import { modelNotices } from '../../turn/report/model-notices.ts';
import { noticeText } from '../../turn/report/notice.ts';
import type { Attachment } from '../../turn/types.ts';
import { withTypedPasswords } from '../ask-passwords.ts';
import { exitCodeFor, interruption } from '../exit.ts';
import { inputOf, refuseStdinTwice } from '../input.ts';
import { type PasswordFlags, passwordsOf } from '../passwords.ts';
import { TurnView, tellOutcome } from '../report.ts';
import { type QuestionFlags, questionOptionsOf } from '../schema-option.ts';
import { type SelectionOptions, selectionOf } from '../selection.ts';
import { offerModelsOnFirstRun } from '../setup/first-run.ts';
import { printJson, tell, tellAll } from '../terminal.ts';
import type { EachOptions } from './each.ts';
import { reportFor, writeReport } from './report.ts';

export interface LookOptions extends QuestionFlags, SelectionOptions, EachOptions, PasswordFlags {
  model?: string;
  json?: boolean;
  save?: string;
  outputs?: string;
  each?: boolean;
  clipboard?: boolean;
  diff?: boolean;
  redact?: boolean;
  lang?: string;
}

/** From the launcher: the code that this run compiles is kept for all later ones. */
declare const IS_CACHING: boolean;

const loadSharp = once(async () => (await import('../../image/tuning.ts')).tuneSharp());

export async function look(question: string, files: string[], options: LookOptions): Promise<void> {
  useLanguages(options.lang);
  const view = selectionOf(options);
  // A report opens each file again, and stdin can be read only once.
  const stdin = once(() => contentOfStream(process.stdin));
  const attach = (file: string): Attachment => ({
    type: 'attachment',
    name: file === '-' ? 'stdin' : file,
    content: file === '-' ? stdin : inputOf(file),
    view,
  });
  if (!files.length && !options.clipboard) {
    throw new MurError('usage', 'There is nothing to look at.', 'Name a file after the question, or give --clipboard.');
  }
  // A question that the index of a folder answers may need no picture.
  if (IS_CACHING || options.each || options.clipboard || !files.every(isFolder)) await loadSharp();

  if (options.each) {
    if (
      options.evidence &&
      options.fields === undefined &&
      options.schema === undefined &&
      options.report === undefined
    ) {
      const remedy = "Add --fields, such as 'vendor, total:number'.";
      throw new MurError('usage', 'With --each, --evidence checks the values of fields.', remedy);
    }
    const { lookAtEach } = await import('./each.ts');
    return lookAtEach(await lookerFor(options, await passwordsOf(options)), question, files, attach, {
      ...options,
      selection: view,
    });
  }
  const result = await lookOnce(question, files, attach, options).catch((error: unknown) => ({
    error: failureOf(error),
    images: [],
  }));
  if (options.json) printJson(result);
  tellOutcome(result, !options.json && 'answer' in result ? String(result.answer) : undefined);
  process.exitCode = exitCodeFor(result.error);
}

async function lookOnce(
  question: string,
  files: string[],
  attach: (file: string) => Attachment,
  options: LookOptions,
): Promise<LookResult> {
  checkForOneQuestion(files, options);
  const looker = await lookerFor(
    options,
    await withTypedPasswords(options.json ? [] : files, await passwordsOf(options)),
  );
  const asking = { question, schema: looker.format?.schema, selection: selectionOf(options) };
  const report = await reportFor(options, asking);
  const content = once(async () => (await import('../clipboard.ts')).readClipboard());
  const copied = options.clipboard ? [{ ...attach('clipboard'), content }] : [];
  const named = files.map((file) => ({ ...attach(file), isOnDisk: file !== '-' }));
  const view = new TurnView({ showsText: !options.json });
  const [attached, signal] = [[...named, ...copied], interruption()];
  const result = await looker.ask(question, attached, view.onEvent, signal);
  const silent = options.json || options.dryRun || result.error;
  view.end(silent ? undefined : looker.format ? JSON.stringify(result.answer) : String(result.answer));
  if (report && !result.error) {
    const contentOf =
      (name: string): Input =>
      () =>
        looker.newLoader().open((attached.find((file) => file.name === name) ?? attach(name)).content);
    report.add({ name: attached.map(({ name }) => name).join(', '), place: 0, result, inputOf: contentOf });
    await writeReport(report, signal);
  }
  return worded(result);
}

function once<Result>(read: () => Promise<Result>): () => Promise<Result> {
  let reading: Promise<Result> | undefined;
  return () => {
    reading ??= read();
    return reading;
  };
}

async function lookerFor(options: LookOptions, passwords: Passwords): Promise<Looker> {
  if (options.report !== undefined && options.fields === undefined && options.schema === undefined) {
    throw new MurError(
      'usage',
      '--report shows the values of fields.',
      "Add --fields, such as 'vendor, total:number'.",
    );
  }
  if (!options.model && !options.dryRun && !options.json) await offerModelsOnFirstRun();
  const looker = await Looker.create({
    ...options,
    passwords,
    beforeOpening: loadSharp,
    listsOutputs: options.json && !options.each,
    options: questionOptionsOf(options),
  });
  tellAll([...looker.model.warnings, ...looker.model.envAddresses]);
  const notices = options.dryRun ? [] : modelNotices(looker.model);
  for (const notice of notices) tell(noticeText(notice));
  return looker;
}

function checkForOneQuestion(files: string[], options: LookOptions): void {
  const addEach = 'Add --each to ask about each picture alone.';
  const stray = (['jobs', 'csv', 'out', 'recursive', 'bom'] as const).find((option) => options[option] !== undefined);
  if (stray) throw new MurError('usage', `--${stray} goes with --each.`, addEach);
  if (options.diff && files.length + Number(options.clipboard ?? 0) !== 2) {
    throw new MurError('usage', '--diff compares two pictures.', 'Name the earlier one, then the later.');
  }
  refuseStdinTwice(files);
  const folder = options.diff || options.report ? files.find(isFolder) : undefined;
  if (folder) {
    const remedy = options.diff ? 'Name two pictures.' : addEach;
    throw new MurError('usage', `${folder} is a folder.`, remedy);
  }
}
