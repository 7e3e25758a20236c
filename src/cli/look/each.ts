import { MurError } from '../../base/errors.ts';
import { Batch, type Outcome } from '../../batch/batch.ts';
import { expandFolders } from '../../batch/folders.ts';
import { chooseFormat, type FormatOptions, formatWarnings } from '../../batch/formats/choose.ts';
import { Printer } from '../../batch/printer.ts';
import type { Asking } from '../../batch/remarks.ts';
import { rebased } from '../../files/inner-path.ts';
import type { Looker } from '../../look/looker.ts';
import type { RawResult } from '../../look/raw-result.ts';
import { describeOmissions } from '../../media/omissions.ts';
import type { Selection } from '../../media/picture.ts';
import { noticeText } from '../../turn/report/notice.ts';
import type { Attachment, TurnEvent } from '../../turn/types.ts';
import { interruption } from '../exit.ts';
import { showProgress } from '../report.ts';
import { setStatus, tell, tellAll, write } from '../terminal.ts';
import { reportFor, writeReport } from './report.ts';
import { passedOverLines, Tally } from './tally.ts';

const USUAL_JOBS = 4;
/** The built-in model answers one at a time. The second job reads the next file meanwhile. */
const BUILT_IN_JOBS = 2;

export interface EachOptions extends FormatOptions {
  jobs?: number;
  recursive?: boolean;
  dryRun?: boolean;
  report?: string;
}

export async function lookAtEach(
  looker: Looker,
  question: string,
  paths: string[],
  attach: (file: string) => Attachment,
  options: EachOptions & { selection: Selection },
): Promise<void> {
  const { out, dryRun, selection } = options;
  if (out !== undefined && dryRun) {
    throw new MurError('usage', 'A dry run has no answers for --out.', 'Leave one of the two out.');
  }
  const asking: Asking = {
    ...looker.options,
    question,
    schema: looker.format?.schema,
    selection,
    model: looker.model.key,
  };
  const report = await reportFor(options, asking);
  const format = await chooseFormat(options, asking, looker.format);
  tellAll(formatWarnings(options));
  const { files: found, passedOver, leftOut } = await expandFolders(paths, options);
  if (!found.length) {
    const remedy = passedOver.subfolders.length ? 'Add -r to go through its subfolders.' : 'Name another folder.';
    throw new MurError('usage', `There are no pictures or documents in ${paths.join(', ')}.`, remedy);
  }
  const sheet =
    out === undefined
      ? undefined
      : await (await import('../../batch/sheet/sheet.ts')).Sheet.open(out, format, found, asking);
  const printer = sheet ? undefined : await Printer.open(format, asking, write);
  const files = sheet?.files ?? found;

  const signal = interruption();
  const tally = new Tally(files.length, asking);
  const batch = new Batch({
    files,
    sheet,
    signal,
    jobs: options.jobs ?? (looker.model.isEmbedded ? BUILT_IN_JOBS : USUAL_JOBS),
    ask: asker(looker, dryRun, signal, (file) => looker.ask(question, [attach(file)], showDownloads, signal)),
    trace: asking.evidence ? (file, earlier) => looker.trace(attach(file), earlier, showDownloads, signal) : undefined,
    onOutcome(outcome: Outcome) {
      tally.add(outcome);
      printer?.add(outcome);
      const { file, place, result } = outcome;
      report?.add({
        name: file,
        place,
        result,
        inputOf: (name) => () =>
          looker.newLoader().open(attach(rebased(name, result?.images[0]?.name ?? file, file)).content),
      });
    },
  });
  try {
    await batch.run();
  } finally {
    setStatus('');
    printer?.finish();
    tellAll((await sheet?.close()) ?? []);
  }

  tellAll(passedOverLines(passedOver));
  for (const { name, omissions } of leftOut) tell(`${name}: ${describeOmissions(omissions, 'terminal').join(' ')}`);
  tellAll(tally.addedLines());
  tell(tally.total(dryRun ? 'ready' : 'answered'));
  if (report) await writeReport(report, signal);
  else if (tally.hasMarks) tell('Add --report F.html to see each value beside the place that it came from.');
  if (!tally.isComplete && batch.hasStopped) tell('The run stopped, since every file would meet the same fault.');
  if (!tally.isComplete && sheet) tell('Run the same command again to go on.');
  process.exitCode = tally.exitCode;
}

/** The OCR model may have to be downloaded. A file's own progress would only hide the run's. */
function showDownloads(event: TurnEvent): void {
  if (event.type === 'progress' && event.unit === 'bytes') showProgress(event);
  else if (event.type === 'notice' && event.notice.kind === 'text') tell(event.notice.text);
}

/** Fetches the built-in model before the first question, and only once: a download that fails would for every file. */
function asker(
  { model, format }: Looker,
  dryRun: boolean | undefined,
  signal: AbortSignal,
  ask: (file: string) => Promise<RawResult>,
): (file: string) => Promise<RawResult> {
  const pull = async (): Promise<void> => {
    const isNew = !dryRun && (await model.pull(showProgress, signal));
    // With fields, the first answer says so.
    if (isNew && !format) tell(noticeText({ kind: 'small-model-caveat' }));
  };
  let pulled: Promise<void> | undefined;
  return async (file) => {
    pulled ??= pull();
    await pulled;
    return ask(file);
  };
}
