import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { failureOf, MurError, messageOf, systemCode } from '../base/errors.ts';
import { replaceFile } from '../base/replace-file.ts';
import { useLanguages } from '../engine/models/ocr/index.ts';
import { innerReadingOf } from '../files/identity.ts';
import type { Region } from '../image/geometry.ts';
import { tuneSharp } from '../image/tuning.ts';
import { Unshowable } from '../image/unshowable.ts';
import { type Format, maskedCopy, masksOfFile, type PageMask, pagesToMask } from '../mask/redact.ts';
import { ImageLoader } from '../media/image-loader.ts';
import { describeOmissions } from '../media/omissions.ts';
import { withTypedPasswords } from './ask-passwords.ts';
import { copyPicture, readClipboard } from './clipboard.ts';
import { exitCodeFor, interruption } from './exit.ts';
import { inputOf } from './input.ts';
import { type PasswordFlags, passwordsOf } from './passwords.ts';
import { showProgress } from './report.ts';
import { complain, printJson, setStatus, tell, tellAll } from './terminal.ts';

interface RedactFlags extends PasswordFlags {
  out?: string;
  clipboard?: boolean;
  text?: string[];
  region?: Region[];
  lang?: string;
  json?: boolean;
}

const FORMATS: Record<string, Format> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.webp': 'webp',
  '.pdf': 'pdf',
};

export async function redactCommand(file: string | undefined, flags: RedactFlags): Promise<void> {
  const signal = interruption();
  try {
    const masked = await redactFile(file, flags, signal);
    if (flags.json) printJson({ masked });
  } catch (thrown) {
    setStatus('');
    if (signal.aborted) return;
    const message = `${file ?? 'The clipboard'} was not redacted. ${messageOf(thrown)}`;
    const error = failureOf(thrown instanceof Unshowable ? new MurError('image-withheld', message) : thrown);
    if (flags.json) printJson({ error });
    complain(error);
    process.exitCode = exitCodeFor(error);
  }
}

async function redactFile(file: string | undefined, flags: RedactFlags, signal: AbortSignal): Promise<PageMask[]> {
  const { out, text: texts, region: regions } = flags;
  const format = checkedFormat(file, flags);
  useLanguages(flags.lang);
  tuneSharp();
  const passwords = await withTypedPasswords(file && !flags.json ? [file] : [], await passwordsOf(flags));
  const source = await ImageLoader.inMemory(passwords).open(file === undefined ? readClipboard : inputOf(file), signal);
  const pages = await pagesToMask(source);
  if (pages > 1 && format !== 'pdf') {
    const problem = `It has ${pages} pages or frames, and a picture holds one.`;
    throw new MurError('usage', problem, 'Give --out a file that ends in .pdf.');
  }
  const masked = await masksOfFile(source, { texts, regions, signal, onProgress: showProgress });
  const result = await maskedCopy(source, masked, format);
  setStatus('');
  if (out !== undefined) write(out, result.bytes);
  else await copyPicture(result.bytes);
  tellAll([...new Set(describeOmissions(result.omissions, 'terminal'))]);
  if (await source.isProtected()) tell('The result has no password.');
  tell(`${out === undefined ? 'Copied the result' : `Wrote ${out}`}. ${summaryOf(masked)}`);
  return masked;
}

function checkedFormat(file: string | undefined, { out, clipboard }: RedactFlags): Format {
  const usage = (problem: string, remedy: string): MurError => new MurError('usage', problem, remedy);
  if (file === undefined && !clipboard) throw usage('There is nothing to redact.', 'Name a file, or give --clipboard.');
  if (out === undefined) {
    if (clipboard) return 'png';
    throw usage('The result has nowhere to go.', 'Give --out a new file, or give --clipboard.');
  }
  if (file !== undefined && clipboard) {
    throw usage('With a file and --out, --clipboard has nothing to do.', 'Leave one of the three out.');
  }
  if (file !== undefined && isSameFile(file, out)) throw usage(`--out would replace ${file}.`, 'Give it another name.');
  const format = FORMATS[extname(out).toLowerCase()];
  if (format) return format;
  throw usage(`The name ${out} does not say what to write.`, 'End it in .png, .jpg, .webp or .pdf.');
}

/** By any name or link. The input may also be a file inside `out`, or stdin may come from it. */
function isSameFile(file: string, out: string): boolean {
  const identityOf = (path: string): string | undefined => {
    try {
      const { dev, ino } = statSync(path);
      return `${dev} ${ino}`;
    } catch {
      return undefined;
    }
  };
  const target = identityOf(out);
  const input = file === '-' ? '/dev/stdin' : (innerReadingOf(file)?.outer ?? file);
  return target !== undefined && target === identityOf(input);
}

function write(path: string, bytes: Buffer): void {
  try {
    replaceFile(path, bytes);
  } catch (error) {
    const problem = `Cannot write ${path} (${systemCode(error) ?? messageOf(error)}).`;
    throw new MurError('usage', problem, 'Give --out a file in a folder that you may write to.', { cause: error });
  }
}

function summaryOf(masked: PageMask[]): string {
  const kinds = [...new Set(masked.map(({ kind }) => kind))];
  const counts = kinds.map((kind) => `${masked.filter((mask) => mask.kind === kind).length} ${kind}`);
  const found = masked.length ? `Masks: ${counts.join(', ')}.` : 'No secret was found.';
  return `${found} Look it over: names, faces and handwriting are not found.`;
}
