// A draft on its way to the agent. It stays a draft until the agent has it, and the browser keeps a note of the
// attempt, so that after a reload the page can ask whether it arrived.
import { batch } from '@preact/signals';
import { getArrival, type Route } from '../server/calls.ts';
import { type Attachment, release } from './attachments.ts';
import { draft, draftAt, draftKey, keyOf, saveDraft } from './draft.ts';
import { go, place } from './route.ts';
import { asking } from './sending.ts';
import { store, stored } from './storage.ts';
import { keepFiles } from './uploads.ts';

export interface Sent {
  id: string;
  /** Where it was written, and the conversation that it goes to, which may be a new one. */
  from: Route;
  to: Route;
  /** The draft's key, and what it held. */
  key: string;
  text: string;
  attachments: Attachment[];
  /** The files of a table that are still to be uploaded. */
  rows: Attachment[];
}

export function takeDraft(): Sent {
  const [from, { text, attachments }] = [place.value, draft.value];
  const to = { ...from, context: from.context || crypto.randomUUID() };
  return { id: crypto.randomUUID(), from, to, key: draftKey.value, text, attachments, rows: [] };
}

/** The note stays when `post` fails, since a reload may be what broke it off. */
export async function deliver(sent: Sent, post: () => Promise<unknown>): Promise<void> {
  store(keyOf(sent.from, 'sent'), sent);
  await post();
  clearSent(sent);
}

/** Finishes a delivery from the open conversation whose end this page did not see. */
export async function resumeDelivery(): Promise<void> {
  const key = keyOf(place.value, 'sent');
  const sent = stored<Sent>(key);
  if (!sent) return;
  await asking(async () => {
    // A draft that was written on since is a new question.
    if ((await getArrival(sent.id)) && draftAt(sent.key).text === sent.text) clearSent(sent);
    else store(key, undefined);
  });
}

/** For when the agent has it. Files that were attached meanwhile go into the conversation's next draft. */
export function clearSent({ from, to, key, attachments, rows }: Sent): void {
  const without = (some: Attachment[], others: Attachment[]): Attachment[] =>
    some.filter(({ id }) => !others.some((other) => other.id === id));
  const added = without(draftAt(key).attachments, attachments);
  without(attachments, rows).forEach(release);
  batch(() => {
    keepFiles(to, rows);
    saveDraft(key, undefined);
    store(keyOf(from, 'sent'), undefined);
    const next = draftAt(keyOf(to));
    saveDraft(keyOf(to), { ...next, attachments: [...next.attachments, ...added] });
    if (!from.context && keyOf(place.value) === keyOf(from)) go(to, { replace: true });
  });
}
