// The kinds of source that a watch can have. Each loads only where it is used.
import type { WatchEntry } from '../../agent/watch-entry.ts';
import { MurError } from '../../base/errors.ts';
import { resolveSecret, SECRET_REFERENCE } from '../../models/config/secrets.ts';
import type { Trigger, TriggerKind } from '../trigger.ts';

const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;

const TRIGGERS: TriggerKind[] = [
  {
    source: 'camera',
    accepts: (source) => /^https?:\/\//i.test(source),
    open: async (url, entry) => (await import('./snapshot.ts')).snapshotTrigger(cameraUrl(url), entry),
  },
  {
    source: 'camera',
    accepts: (source) => /^rtsps?:\/\//i.test(source),
    open: async (url, entry) => (await import('./rtsp.ts')).rtspTrigger(cameraUrl(url), entry),
  },
  {
    source: 'folder',
    accepts: (source) => !URL_START.test(source),
    open: async (path, entry) => new (await import('./folder.ts')).FolderTrigger(path, entry.out),
  },
];

export function isReference(source: string): boolean {
  return SECRET_REFERENCE.test(source) && !URL_START.test(source);
}

/** A secret's reference always stands for a camera's URL. */
export function sourceKindOf({ source }: WatchEntry): TriggerKind['source'] {
  return isReference(source) ? 'camera' : kindOf(source).source;
}

export async function openTrigger(entry: WatchEntry): Promise<Trigger> {
  if (!isReference(entry.source)) return kindOf(entry.source).open(entry.source, entry);
  const url = await resolveSecret(entry.source, `The watch ${entry.id}`, 'its source');
  if (kindOf(url).source === 'camera') return kindOf(url).open(url, entry);
  throw new MurError('usage', `${entry.source} holds no URL.`, "Put the camera's whole URL there, with its login.");
}

/** Of a URL only the scheme and the host, since cameras take the password in the login, the path or the query. */
export function shownSource(source: string): string {
  const [scheme] = URL_START.exec(source) ?? [];
  if (!scheme) return source;
  const url = URL.canParse(source) ? new URL(source) : undefined;
  // After an unescaped sign in a password, a part of the login passes for the host.
  return url && !(url.pathname + url.search + url.hash).includes('@') ? `${scheme}${url.host}/…` : `${scheme}…`;
}

function kindOf(source: string): TriggerKind {
  const kind = TRIGGERS.find(({ accepts }) => accepts(source));
  if (kind) return kind;
  const remedy = 'Give a folder, or a URL that starts with http://, https:// or rtsp://.';
  throw new MurError('usage', `mur cannot watch a URL that starts with ${URL_START.exec(source)?.[0]}.`, remedy);
}

function cameraUrl(written: string): URL {
  // An unescaped / or # in a password ends the host early, and would send the rest of it to the wrong place.
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.hostname && !(url.pathname + url.hash).includes('@')) return url;
  throw new MurError(
    'usage',
    "The camera's URL is not valid.",
    'In a password, write # as %23, / as %2F and ? as %3F.',
  );
}
