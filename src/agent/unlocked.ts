// What an agent knows of files with a password. It is all in memory, and kept apart for each conversation.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { MAX_PASSWORDS, type Passwords } from '../media/locked.ts';
import { isWithheld } from '../media/picture.ts';
import { callsOf, type Message, mapPictures, notePart, type PicturePart } from '../models/conversation.ts';
import type { TurnRecord } from '../turn/types.ts';

const MAX_CONVERSATIONS = 10_000;
const MAX_COPY_BYTES = 32 * 2 ** 20;
/** Their results quote files. */
const READING_TOOLS = ['read_text', 'find_text', 'search_files', 'compare_images'];
const NOT_KEPT = notePart(
  'This result was not stored, since it may quote a file with a password. Call the tool again.',
);

export class Unlocked {
  readonly #passwords = new LRUCache<string, Passwords>({ max: MAX_CONVERSATIONS });
  /** The messages of turns as the model got them, by the `copyId` of their stored record. */
  readonly #copies = new LRUCache<string, Message[]>({
    maxSize: MAX_COPY_BYTES,
    sizeCalculation: (messages) => JSON.stringify(messages).length,
  });

  passwordsOf(contextId: string): Passwords {
    return this.#passwords.get(contextId) ?? [];
  }

  add(contextId: string, passwords: Passwords): void {
    const all = [...new Set([...passwords, ...this.passwordsOf(contextId)])];
    if (all.length) this.#passwords.set(contextId, all.slice(0, MAX_PASSWORDS));
  }

  forget(contextId: string): void {
    this.#passwords.delete(contextId);
  }

  /** The same as `withoutProtectedText`, but `restored` can undo it for as long as the agent runs. */
  storable(record: TurnRecord): TurnRecord {
    const copyId = randomUUID();
    this.#copies.set(copyId, record.messages);
    return { ...withoutProtectedText(record), copyId };
  }

  restored(record: TurnRecord): TurnRecord {
    const messages = record.copyId && this.#copies.get(record.copyId);
    return messages ? { ...record, messages } : record;
  }
}

/** For a turn that had passwords: without the text of their files. The model's own words stay. */
export function withoutProtectedText(record: TurnRecord): TurnRecord {
  const calls = record.messages.flatMap((message) => (message.role === 'assistant' ? callsOf(message) : []));
  const readings = new Set(calls.flatMap(({ id, name }) => (READING_TOOLS.includes(name) ? id : [])));
  const messages = mapPictures(record.messages, withoutText).map((message) =>
    message.role === 'tool' && !message.isError && readings.has(message.callId)
      ? { ...message, parts: [NOT_KEPT, ...message.parts.filter(({ type }) => type === 'picture')] }
      : message,
  );
  return { ...record, messages };
}

function withoutText(part: PicturePart): PicturePart {
  if (isWithheld(part.picture) || !part.picture.isProtected) return part;
  const { description, print, ownText, document, ...rest } = part;
  return { ...rest, ...(document && { document: { ...document, texts: [] } }) };
}
