// What `search_history` finds in an agent's timeline and conversations, and which pictures that opens to a turn.
import { formatLocalTime, formatTime } from '../base/format.ts';
import { activeMasker } from '../media/masker.ts';
import type { Receipt } from '../media/receipt.ts';
import { textOf } from '../models/conversation.ts';
import type { HistoryQuery } from '../tools/search-history.ts';
import type { TurnRecord } from '../turn/types.ts';
import type { Conversations } from './store/conversations.ts';
import type { StoredTurn } from './store/turn.ts';
import type { TimelineItem } from './timeline-item.ts';
import { wordsOfItem } from './timeline-words.ts';

const MOST = { items: 60, turns: 15, characters: 500 };
const UNMASKED = '(The answer is left out, since it is from before secrets were masked. Tell the user so.)';

/** Lasts for one of the owner's turns. */
export class HistorySearch {
  readonly #conversations: Conversations;
  readonly #cameraDays: number;
  readonly #results: string[] = [];

  constructor(conversations: Conversations, cameraDays: number) {
    this.#conversations = conversations;
    this.#cameraDays = cameraDays;
  }

  /** Where all do not fit `maxBytes`, it gives the newest, and says so. */
  readonly search = (query: HistoryQuery, maxBytes: number): string => {
    const items = this.#conversations.timeline.list({ ...query, limit: MOST.items + 1 });
    const turns = this.#conversations.search(query, MOST.turns + 1);
    const room = maxBytes / 4;
    const ofKind = (kind: TimelineItem['kind']): string[] =>
      items.filter((it) => it.kind === kind).map((it) => this.#itemLine(it));
    const result = [
      `It is now ${formatLocalTime(new Date())}. ${this.#coverage()}`,
      section('Events', ofKind('event'), MOST.items, 1.5 * room),
      section('Gaps, in which anything may have happened unseen', ofKind('gap'), MOST.items, room),
      section('Earlier conversations', turns.map(turnLine), MOST.turns, room),
    ].join('\n\n');
    this.#results.push(result);
    return result;
  };

  /** Another conversation's picture, if a search of this conversation has named it. */
  withPicture(id: string, history: TurnRecord[]): TurnRecord | undefined {
    const results = history.flatMap(({ messages }) => messages.filter(({ role }) => role === 'tool'));
    const texts = [...this.#results, ...results.map(({ parts }) => textOf(parts, ' '))];
    const isNamed = /^img_\w+$/.test(id) && texts.some((text) => text.includes(id));
    return isNamed ? this.#conversations.withPicture(id) : undefined;
  }

  #itemLine(item: TimelineItem): string {
    const at = formatTime(item.at);
    if (item.kind === 'gap')
      return `${at} to ${item.until ? formatTime(item.until) : 'now'}, ${item.watch}: ${item.reason}`;
    const answer = answerOf(this.#conversations.get(item.id)?.record, wordsOfItem(item));
    return `${[at, item.watch, item.file].filter(Boolean).join(', ')}: ${answer}${idsOf(item.images)}`;
  }

  #coverage(): string {
    const watches = this.#conversations.timeline
      .beginnings()
      .map(({ watch, since }) => `${watch} since ${formatTime(since)}`);
    if (!watches.length) return 'No camera or folder is being watched.';
    const kept = `A camera's events are deleted after ${this.#cameraDays} days.`;
    return `Watched, apart from the gaps: ${watches.join(', ')}. ${kept}`;
  }
}

/** `lines` come the oldest first. */
function section(title: string, lines: string[], most: number, maxBytes: number): string {
  let room = maxBytes;
  const shown = lines
    .slice(-most)
    .reverse()
    .filter((line) => {
      room -= Buffer.byteLength(line) + 1;
      return room >= 0;
    });
  if (!lines.length) return `${title}: none found.`;
  const rest = shown.length < lines.length ? ['(There are earlier ones. To get them, give until.)'] : [];
  return [`${title}:`, ...rest, ...shown.reverse()].join('\n');
}

function turnLine({ updatedAt, asked, record }: StoredTurn): string {
  const question = asked.parts.map((part) => ('text' in part ? part.text : `[${part.filename}]`)).join(' ');
  const answer = answerOf(record, record?.text || record?.error?.message || '');
  return `${formatTime(updatedAt)}, asked: ${brief(question)} Answered: ${answer}${idsOf(record?.images ?? [])}`;
}

/** A model that saw a secret may have repeated it without its label, where no rule finds it. */
function answerOf(record: TurnRecord | undefined, words: string): string {
  const neverBegan = record?.error && !record.messages.length;
  return activeMasker() && record && !record.masked && !neverBegan ? UNMASKED : brief(words);
}

/** Quoted, so that words which a camera saw cannot pass for a line of the result. */
function brief(whole: string): string {
  const text = activeMasker()?.text(whole) ?? whole;
  return JSON.stringify(text.length > MOST.characters ? `${text.slice(0, MOST.characters)}…` : text);
}

function idsOf(images: Receipt[]): string {
  const ids = images.flatMap(({ id }) => id ?? []);
  return ids.length ? ` Pictures: ${ids.join(', ')}` : '';
}
