// What is written and not sent, for each conversation of each agent. It outlasts a reload.

import { computed, signal } from '@preact/signals';
import { baseName } from '../../../base/format.ts';
import type { QuestionOptions } from '../../../turn/question.ts';
import type { MessageOptions } from '../../api.ts';
import type { Route } from '../server/calls.ts';
import { type Attachment, attachmentOf, release } from './attachments.ts';
import { actionFault } from './faults.ts';
import { place } from './route.ts';
import { store, stored } from './storage.ts';

/** In the key, so that a draft of another shape is never read as this one. */
const VERSION = 1;

export interface Draft extends QuestionOptions {
  text: string;
  attachments: Attachment[];
  /** Present when the answer is to be fields, as they are written for `--fields`. */
  fields?: string;
  /** With fields: the files are one document, and not a row each. */
  together?: boolean;
  /** The id of the turn or the table whose question this is a new version of. */
  edits?: string;
  /** The edit is still as it was opened, so nothing is lost with it. */
  isUntouched?: boolean;
}

const EMPTY: Draft = { text: '', attachments: [] };
/** The drafts that this tab has changed. `undefined` marks one that it has discarded. */
const changed = signal<ReadonlyMap<string, Draft | undefined>>(new Map());

/**
 * An edit has a key of its own, so that the draft beneath it is still there afterwards. Under `rows` are the files of
 * a table that are not uploaded yet, each with the id of its row. Under `sent` is the note of a delivery.
 */
export function keyOf({ agent, context }: Route, kind: 'new' | 'edit' | 'rows' | 'sent' = 'new'): string {
  return JSON.stringify(['draft', VERSION, agent, context, kind]);
}

export const draftKey = computed(() => keyOf(place.value, draftAt(keyOf(place.value, 'edit')).edits ? 'edit' : 'new'));
export const draft = computed(() => draftAt(draftKey.value));

export function draftAt(key: string): Draft {
  return (changed.value.has(key) ? changed.value.get(key) : stored<Draft>(key)) ?? EMPTY;
}

export function saveDraft(key: string, next?: Draft): void {
  changed.value = new Map(changed.value).set(key, next);
  store(key, JSON.stringify(next) === JSON.stringify(EMPTY) ? undefined : next);
}

/** For when another tab has changed it. */
export function rereadDraft(key: string): void {
  changed.value = new Map([...changed.value].filter(([other]) => other !== key));
}

export function changeDraft(change: Partial<Draft>): void {
  saveDraft(draftKey.value, { ...draft.value, ...change, isUntouched: undefined });
}

/** Opens a question in the composer. An edit that is under way is never thrown away for it. */
export function beginEdit(id: string, questionOf: () => Draft): void {
  const key = keyOf(place.value, 'edit');
  const { edits, isUntouched } = draftAt(key);
  actionFault.value = '';
  if (edits === id) return;
  if (edits && !isUntouched) {
    actionFault.value = 'You are editing another question. Send that first, or press Cancel.';
    return;
  }
  discardDraft(key);
  saveDraft(key, { ...questionOf(), edits: id, isUntouched: true });
}

/** A file takes the place of a missing one of its name. */
export function attachFiles(files: Iterable<File>): void {
  const added = [...files].map((file) => attachmentOf(file));
  const kept = draft.value.attachments.filter(
    ({ name, isMissing }) => !isMissing || !added.some((it) => it.name === baseName(name)),
  );
  changeDraft({ attachments: [...kept, ...added] });
}

/** Adds it, or puts it in the place of the one with its id. */
export function putAttachment(attachment: Attachment): void {
  const { attachments } = draft.value;
  const at = attachments.findIndex(({ id }) => id === attachment.id);
  changeDraft({ attachments: at < 0 ? [...attachments, attachment] : attachments.with(at, attachment) });
}

export function detach(attachment: Attachment): void {
  changeDraft({ attachments: draft.value.attachments.filter(({ id }) => id !== attachment.id) });
  release(attachment);
}

export function discardDraft(key: string): void {
  draftAt(key).attachments.forEach(release);
  saveDraft(key, undefined);
}

export function discardDrafts(of: Route): void {
  for (const kind of ['sent', 'rows', 'edit', 'new'] as const) discardDraft(keyOf(of, kind));
}

/** The text, the fields and the options of a draft, without what only the composer needs. */
export function messageOf({
  attachments,
  together,
  edits,
  isUntouched,
  fields,
  ...rest
}: Partial<Draft>): MessageOptions & { text?: string } {
  return { ...rest, fields: fields?.trim() };
}
