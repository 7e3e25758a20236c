// The clipboard, through the system's own commands, which give a picture's bytes as they are.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { MurError, systemCode } from '../base/errors.ts';
import { printable } from '../base/text.ts';
import { FILE_LIMIT } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import { readPath } from '../media/open-path.ts';

const PATIENCE_MS = 10_000;
const PACKAGES: Record<string, string> = { 'wl-paste': 'wl-clipboard', 'wl-copy': 'wl-clipboard', xclip: 'xclip' };
const noPicture = (): Unshowable => new Unshowable('not-found', 'The clipboard holds no picture. Copy one first.');

/** A picture, or the file that was copied in a file manager. Throws `Unshowable`. */
export function readClipboard(): Promise<Buffer> {
  const { WAYLAND_DISPLAY, DISPLAY } = process.env;
  if (process.platform === 'darwin') return fromMac();
  if (WAYLAND_DISPLAY) {
    return fromLinux((type) => run('wl-paste', type ? ['--no-newline', '--type', type] : ['--list-types']));
  }
  if (DISPLAY) {
    return fromLinux((type = 'TARGETS') => run('xclip', ['-selection', 'clipboard', '-out', '-target', type]));
  }
  return Promise.reject(new Unshowable('not-found', 'There is no display here, and so no clipboard. Give a file.'));
}

/** Without a display, as over ssh, the terminal is asked to do it. */
export async function writeClipboard(written: string): Promise<'system' | 'terminal'> {
  const text = printable(written);
  const [command, ...args] = copyCommand();
  if (!command) {
    if (!process.stdout.isTTY)
      throw new MurError('usage', 'There is no display or terminal here, and so no clipboard.');
    process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
    return 'terminal';
  }
  await copyWith(command, args, text);
  return 'system';
}

export async function copyPicture(png: Buffer): Promise<void> {
  const [command, ...args] = copyCommand();
  if (!command) throw new MurError('usage', 'There is no display here, and so no clipboard.', 'Give --out a file.');
  if (command === 'pbcopy') return copyWith('osascript', [], `set the clipboard to «data PNGf${png.toString('hex')}»`);
  return copyWith(command, [...args, '-t', 'image/png'], png);
}

async function copyWith(command: string, args: string[], content: string | Buffer): Promise<void> {
  // On Linux the command leaves a process behind that holds the content, and must outlive our terminal.
  const child = spawn(command, args, { stdio: ['pipe', 'ignore', 'ignore'], detached: true, timeout: PATIENCE_MS });
  child.stdin.on('error', () => {}).end(content);
  const [code] = await once(child, 'exit').catch(() => {
    throw new MurError('usage', `Copying needs ${command}.`, `Install ${PACKAGES[command] ?? command}.`);
  });
  if (code !== 0) throw new MurError('usage', `${command} could not reach the clipboard.`);
}

function copyCommand(): string[] {
  if (process.platform === 'darwin') return process.env.SSH_TTY ? [] : ['pbcopy'];
  if (process.env.WAYLAND_DISPLAY) return ['wl-copy'];
  return process.env.DISPLAY ? ['xclip', '-selection', 'clipboard'] : [];
}

/** Without a type, `paste` lists them. */
async function fromLinux(paste: (type?: string) => Promise<Buffer | undefined>): Promise<Buffer> {
  const types = String((await paste()) ?? '').split('\n');
  const type =
    ['image/png', 'image/jpeg'].find((usual) => types.includes(usual)) ?? types.find((it) => it.startsWith('image/'));
  const bytes = type && (await paste(type));
  if (bytes) return bytes;
  const uri = types.includes('text/uri-list') && /^file:\S+/m.exec(String(await paste('text/uri-list')))?.[0];
  if (uri) return readPath(fileURLToPath(uri));
  throw noPicture();
}

async function fromMac(): Promise<Buffer> {
  const script = async (line: string): Promise<string> => String((await run('osascript', ['-e', line])) ?? '').trim();
  // Beside a copied file the Finder puts its icon, which is not what is meant.
  if ((await script('clipboard info')).includes('«class furl»')) {
    return readPath(await script('POSIX path of (the clipboard as «class furl»)'));
  }
  const hex = /^«data PNGf(\w*)»$/.exec(await script('the clipboard as «class PNGf»'))?.[1];
  if (hex) return Buffer.from(hex, 'hex');
  throw noPicture();
}

/** `undefined` when the command fails, as they all do on an empty clipboard. */
async function run(command: string, args: string[]): Promise<Buffer | undefined> {
  try {
    const options = { encoding: 'buffer', maxBuffer: FILE_LIMIT.bytes, timeout: PATIENCE_MS } as const;
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    if (systemCode(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw FILE_LIMIT.error;
    if (systemCode(error) !== 'ENOENT') return undefined;
    throw new Unshowable(
      'not-found',
      `Reading the clipboard needs ${command}. Install ${PACKAGES[command] ?? command}.`,
    );
  }
}
