// Calls to the page's own server.
import { messageOf } from '../../base/errors.ts';
import type { Overview, PageEvent, Summary, TurnSteps } from '../api.ts';

const token = new URLSearchParams(location.search).get('token') ?? '';
const GONE = 'The page has lost its server. Run `mur web` again, and open the URL that it prints.';

function urlOf(path: string, query: Record<string, string> = {}): string {
  return `/api/agents${path}?${new URLSearchParams({ ...query, token })}`;
}

async function call<Result>(url: string, body?: BodyInit): Promise<Result> {
  const response = await fetch(url, { method: body === undefined ? 'GET' : 'POST', body }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (response?.ok) return answer;
  throw new Error(answer?.error?.message ?? GONE);
}

export const getOverview = (): Promise<Overview> => call(urlOf(''));
export const createAgent = (name: string, model: string): Promise<Overview> =>
  call(urlOf(''), JSON.stringify({ name, model }));
export const getConversations = (agent: string): Promise<Summary[]> => call(urlOf(`/${agent}/conversations`));
export const getTurns = (agent: string, context: string): Promise<TurnSteps[]> =>
  call(urlOf(`/${agent}/turns`, { context }));
export const cancelTurn = (agent: string, id: string): Promise<unknown> =>
  call(urlOf(`/${agent}/turns/${id}/cancel`), '');
export const sentUrl = (agent: string, sha256: string): string => urlOf(`/${agent}/sent/${sha256}`);
export const originalUrl = (agent: string, sha256: string, page = 1): string =>
  urlOf(`/${agent}/originals/${sha256}`, { page: String(page) });

export async function whyNotServed(pictureUrl: string): Promise<string> {
  return call(pictureUrl).then(() => 'It could not be loaded. Reload the page.', messageOf);
}

export async function beginTurn(agent: string, context: string, text: string, files: File[]): Promise<TurnSteps> {
  const form = new FormData();
  form.set('context', context);
  form.set('text', text);
  for (const file of files) form.append('file', await readable(file));
  return call(urlOf(`/${agent}/turns`), form);
}

/** `fetch` fails on a file that cannot be read just as it does on a server that is gone. */
async function readable(file: File): Promise<File> {
  const reader = file.stream().getReader();
  await reader.read().catch(() => {
    throw new Error(
      `${file.name} cannot be read: it is a folder, or has changed since it was attached. Remove it, and attach the files anew.`,
    );
  });
  await reader.cancel();
  return file;
}

/** Hears a turn from its start. Gives the way to stop listening. */
export function followTurn(agent: string, id: string, onEvent: (event: PageEvent) => void): () => void {
  const source = new EventSource(urlOf(`/${agent}/turns/${id}/events`));
  const hear = (event: PageEvent): void => {
    if (event.type === 'end' || event.type === 'lost') source.close();
    onEvent(event);
  };
  source.onmessage = ({ data }) => hear(JSON.parse(data));
  source.onerror = () => hear({ type: 'lost', text: GONE });
  return () => source.close();
}
