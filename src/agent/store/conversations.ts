// An agent's turns and their pictures. A conversation is the turns that share a context id.

import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from '../../base/database.ts';
import { makePrivateFolder } from '../../base/home.ts';
import type { FileContent } from '../../media/read.ts';
import { DiskStore, readStored, type Store, UNFINISHED } from '../../media/store.ts';
import type { TurnRecord, TurnSetting } from '../../turn/types.ts';
import type { AgentFolder } from '../folder.ts';
import { Cleanup } from './cleanup.ts';
import { hasWords } from './has-words.ts';
import { detachedWarning, LOST, lossWarning, lostTurn } from './lost.ts';
import { MIGRATIONS } from './migrations.ts';
import { parseRecord, serializeRecord } from './record-format.ts';
import { HAS_VALUES, Tables } from './tables.ts';
import { Timeline, type TimelineFilter } from './timeline.ts';
import type { Asked, StoredTurn } from './turn.ts';
import { WatchState } from './watch-state.ts';

export interface Summary {
  contextId: string;
  turns: number;
  updatedAt: string;
  /** The start of the first message. */
  title: string;
}

interface TurnFilter {
  contextId?: string;
  state?: string;
  since?: string;
}

type Columns = Omit<StoredTurn, 'asked' | 'record' | 'rowId'> & {
  asked: string;
  record: string | null;
  rowId: string | null;
};

/** More than fit any context in practice, however short they are. */
const MAX_TURNS_READ = 4096;
const TITLE_CHARACTERS = 80;
const HEAD = 'id, context_id AS contextId, state, updated_at AS updatedAt, asked, row_id AS rowId';
const COLUMNS = `${HEAD}, iif(state = 'working', NULL, record) AS record`;
const MATCHES = `(:contextId IS NULL OR context_id = :contextId)
  AND (:state IS NULL OR state = :state) AND (:since IS NULL OR updated_at >= :since)`;
/** The words of a turn's question, its files' names and its answer. */
const SAID = `concat_ws(' ', record ->> 'text', record ->> 'partialText',
  (SELECT group_concat(coalesce(value ->> 'text', value ->> 'filename'), ' ') FROM json_each(asked, '$.parts')))`;
/** A watch's events are on the timeline, and would flood a list of conversations. */
const IS_TALK = "NOT EXISTS (SELECT 1 FROM events WHERE events.id = turns.id AND source != 'post')";
/** A context's id, unless it was made up by us. */
const NAME = "iif(context_id GLOB '????????-????-????-????-????????????', '', context_id)";
/** A webhook's post that named no conversation. */
const IS_LONE_POST = `(${NAME} = '' AND EXISTS (SELECT 1 FROM events WHERE events.id = turns.id))`;
/** The turns of a conversation that belong to no table. */
const OUTSIDE_TABLES = `FROM turns WHERE context_id = :contextId
  AND NOT EXISTS (SELECT 1 FROM table_rows WHERE id = row_id AND table_id IS NOT NULL)`;
/** For each row of a conversation's tables: its first turn, which brought its file, its last, and its last answer. */
const OF_ROWS = `SELECT value FROM tables JOIN table_rows AS r ON table_id = tables.id, json_each(json_array(
    (SELECT min(seq) FROM turns WHERE row_id = r.id),
    (SELECT max(seq) FROM turns WHERE row_id = r.id),
    (SELECT seq FROM turns WHERE row_id = r.id AND ${HAS_VALUES} ORDER BY seq DESC LIMIT 1)
  )) WHERE context_id = :contextId`;

const PICTURE_NAME = /^[0-9a-f]{64}$/;
const WRITING = { tries: 20, ms: 50 };

export class Conversations {
  readonly cleanup: Cleanup;
  readonly tables: Tables;
  readonly timeline: Timeline;
  readonly #folder: AgentFolder;
  readonly #db: Database;
  readonly #inode?: number;
  readonly #pictures: string;

  constructor(folder: AgentFolder) {
    this.#folder = folder;
    this.#pictures = folder.picture('');
    // An agent makes this folder after its database, so a new database beside it has taken the place of another.
    const hasRun = existsSync(this.#pictures);
    this.#db = new Database(folder.file('conversations.db'), MIGRATIONS);
    this.#db.define('has_words', hasWords);
    this.#inode = this.#inodeNow();
    this.cleanup = new Cleanup(this.#db, this.#pictures);
    this.tables = new Tables(this.#db);
    this.timeline = new Timeline(this.#db);
    if (hasRun) this.#claimLost();
  }

  /** Warns of a lost database until the user forgets the conversation that holds its pictures. */
  warnings(): string[] {
    if (this.#inodeNow() !== this.#inode) return [detachedWarning(this.#folder)];
    return this.get(LOST) ? [lossWarning(this.#folder, this.lostPictures().length)] : [];
  }

  /** The hashes of the pictures whose turns are gone. */
  lostPictures(): string[] {
    return this.#db
      .prepare('SELECT sha256 FROM uses WHERE turn_id = ?')
      .all(LOST)
      .map(({ sha256 }) => sha256);
  }

  /** Throws `Unshowable` when the picture is gone or damaged. */
  async picture(sha256: string): Promise<FileContent> {
    // A running turn's receipt may come a moment before its file does.
    const isComing = (): boolean =>
      !existsSync(join(this.#pictures, sha256)) &&
      Boolean(this.#db.prepare("SELECT 1 FROM turns WHERE state = 'working'").get());
    for (let tries = 0; tries < WRITING.tries && isComing(); tries++) await sleep(WRITING.ms);
    return readStored(this.#pictures, sha256);
  }

  /** For the agent's own start: removes the half-written files of its last process. */
  tidy(): void {
    makePrivateFolder(this.#pictures);
    for (const name of readdirSync(this.#pictures)) if (name.endsWith(UNFINISHED)) rmSync(join(this.#pictures, name));
  }

  /** A store whose files are kept for as long as this turn is. */
  storeOf(turnId: string): Store {
    return new DiskStore(this.#pictures, (sha256, bytes) => this.#claim(turnId, sha256, bytes));
  }

  /** The file's cached text is deleted with this turn. */
  noteRead(turnId: string, sha256: string): void {
    this.#db.prepare('INSERT OR IGNORE INTO reads VALUES (?, ?)').run(turnId, sha256);
  }

  stateOf(watch: string): WatchState {
    return new WatchState(this.#db, watch);
  }

  save(turn: StoredTurn): void {
    const { event } = turn.asked;
    if (!event) {
      this.#write(turn);
      return;
    }
    this.#db.inTransaction(() => {
      this.#write(turn);
      this.timeline.index(turn, event);
    });
  }

  #write({ id, contextId, state, updatedAt, asked, record, rowId }: StoredTurn): void {
    this.#db
      .prepare(
        `INSERT INTO turns (id, context_id, state, updated_at, asked, record, row_id) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE
         SET state = excluded.state, updated_at = excluded.updated_at, asked = excluded.asked, record = excluded.record`,
      )
      .run(
        id,
        contextId,
        state,
        updatedAt,
        JSON.stringify(asked),
        record ? serializeRecord(record) : null,
        rowId ?? null,
      );
  }

  get(id: string): StoredTurn | undefined {
    return this.#select('id = ?', id)[0];
  }

  /** Changes when a turn begins, ends or is deleted, also by another process, and when a table changes. */
  get revision(): string {
    const query = `SELECT (SELECT count(*) FROM turns), (SELECT count(*) FROM turns WHERE state = 'working'),
      (SELECT max(updated_at) FROM turns)`;
    return [...Object.values(this.#db.prepare(query).get()), this.tables.changes, this.timeline.revision].join();
  }

  /** The most recent first. With `words`, those that have them all in their name and one turn's question, file names or answer. */
  summaries({ words = '', offset = 0, limit = -1, withPosts = true } = {}): {
    conversations: Summary[];
    total: number;
  } {
    const rows = this.#db
      .prepare(
        `SELECT contextId, turns, updatedAt, asked, total FROM (
           SELECT context_id AS contextId, count(*) AS turns, max(updated_at) AS updatedAt, min(seq) AS first,
             count(*) OVER () AS total
           FROM turns WHERE ${IS_TALK} AND (:withPosts OR NOT ${IS_LONE_POST}) AND (:words = ''
             OR context_id IN (SELECT context_id FROM turns WHERE ${IS_TALK} AND has_words(${NAME} || ' ' || ${SAID}, :words)))
           GROUP BY context_id ORDER BY updatedAt DESC, first DESC LIMIT :limit OFFSET :offset
         ) JOIN turns ON seq = first ORDER BY updatedAt DESC, first DESC`,
      )
      .all({ words, offset, limit, withPosts: Number(withPosts) }) as (Omit<Summary, 'title'> & {
      asked: string;
      total: number;
    })[];
    const conversations = rows.map(({ asked, total: _, ...rest }) => ({ ...rest, title: titleOf(JSON.parse(asked)) }));
    return { conversations, total: rows[0]?.total ?? 0 };
  }

  /** A conversation's turns in order, failed ones too: all, or the last `limit`. */
  turns(contextId: string, limit = -1): StoredTurn[] {
    return this.#select('context_id = ? ORDER BY seq DESC LIMIT ?', contextId, limit).reverse();
  }

  /** In order: the last `limit` turns outside the conversation's tables, and all that it takes to draw its tables. */
  thread(contextId: string, limit = -1): { turns: StoredTurn[]; hasEarlier: boolean } {
    const last = `SELECT seq FROM (SELECT seq ${OUTSIDE_TABLES} ORDER BY seq DESC LIMIT :limit)`;
    const turns = this.#select(`seq IN (${last} UNION ${OF_ROWS}) ORDER BY seq`, { contextId, limit });
    const { total } = this.#db.prepare(`SELECT count(*) AS total ${OUTSIDE_TABLES}`).get({ contextId });
    return { turns, hasEarlier: limit >= 0 && total > limit };
  }

  /** The turn that brought a row's file. None while the file has not arrived. */
  firstOfRow(rowId: string): StoredTurn | undefined {
    return this.#select('row_id = ? ORDER BY seq LIMIT 1', rowId)[0];
  }

  /** What was asked in any conversation, the newest first, and without their records. */
  latest(limit = -1): StoredTurn[] {
    const query = `SELECT ${HEAD}, NULL AS record FROM turns WHERE id != ? AND ${IS_TALK}
      ORDER BY updated_at DESC, seq DESC LIMIT ?`;
    return (this.#db.prepare(query).all(LOST, limit) as Columns[]).map(turnOf);
  }

  last(contextId: string): StoredTurn | undefined {
    return this.#select('context_id = ? ORDER BY seq DESC LIMIT 1', contextId)[0];
  }

  /** The turns before this one. Only the last `maxBytes` are read, so a long conversation costs no more. */
  history({ id, contextId }: StoredTurn, maxBytes: number): Required<Pick<TurnSetting, 'history' | 'older'>> {
    const before = `FROM turns
      WHERE context_id = ? AND seq < (SELECT seq FROM turns WHERE id = ?) AND state != 'working'`;
    const newestFirst = `SELECT seq, octet_length(record) AS bytes ${before} ORDER BY seq DESC LIMIT ${MAX_TURNS_READ}`;
    const within = `SELECT seq, sum(bytes) OVER (ORDER BY seq DESC) AS filled FROM (${newestFirst})`;
    const [{ first }] = this.#db
      .prepare(`SELECT min(seq) AS first FROM (${within}) WHERE filled <= ?`)
      .all(contextId, id, maxBytes);
    const rows = this.#db.prepare(`SELECT record ${before} AND seq >= ? ORDER BY seq`).all(contextId, id, first);
    const history = rows.map(({ record }) => parseRecord(record));
    const [{ total }] = this.#db.prepare(`SELECT count(*) AS total ${before}`).all(contextId, id);
    const withPicture = (imageId: string): TurnRecord | undefined => {
      const row = this.#db.prepare(`SELECT record ${before} AND instr(record, ?)`).get(contextId, id, holding(imageId));
      return row && parseRecord(row.record);
    };
    return { history, older: { count: total - history.length, withPicture } };
  }

  /** The last `limit` finished turns that match and are no events, in order. */
  search({ words = '', since, until }: TimelineFilter, limit: number): StoredTurn[] {
    const span = { since: since?.toISOString() ?? '', until: until?.toISOString() ?? 'Z' };
    return this.#select(
      `state != 'working' AND updated_at BETWEEN :since AND :until AND id NOT IN (SELECT id FROM events)
       AND has_words(${SAID}, :words) ORDER BY updated_at DESC LIMIT :limit`,
      { ...span, words, limit },
    ).reverse();
  }

  /** The latest turn of any conversation that holds this picture. */
  withPicture(imageId: string): TurnRecord | undefined {
    return this.#select('instr(record, ?) ORDER BY seq DESC LIMIT 1', holding(imageId))[0]?.record;
  }

  /** The turns that are still working, with their drafts. */
  unfinished(): StoredTurn[] {
    const rows = this.#db.prepare(`SELECT ${HEAD}, record FROM turns WHERE state = 'working' ORDER BY seq`).all();
    return (rows as Columns[]).map(turnOf);
  }

  /** The newest first. */
  list(filter: TurnFilter, offset: number, limit: number): { turns: StoredTurn[]; total: number } {
    const wanted = { contextId: filter.contextId ?? null, state: filter.state ?? null, since: filter.since ?? null };
    const { total } = this.#db.prepare(`SELECT count(*) AS total FROM turns WHERE ${MATCHES}`).get(wanted) as {
      total: number;
    };
    const turns = this.#select(`${MATCHES} ORDER BY updated_at DESC, seq DESC LIMIT :limit OFFSET :offset`, {
      ...wanted,
      limit,
      offset,
    });
    return { turns, total };
  }

  /** For the agent's end, after which a copy of the one file is a whole backup. */
  checkpoint(): void {
    this.#db.checkpoint();
  }

  close(): void {
    this.#db.close();
  }

  #claim(turnId: string, sha256: string, bytes: number): void {
    this.#db.prepare('INSERT OR IGNORE INTO uses VALUES (?, ?, ?)').run(turnId, sha256, bytes);
  }

  /** Safe beside a running agent, which claims a file before it writes it. */
  #claimLost(): void {
    const names = JSON.stringify(readdirSync(this.#pictures).filter((name) => PICTURE_NAME.test(name)));
    const query = 'SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM uses WHERE sha256 = value)';
    const unclaimed = (): { sha256: string; size: number; mtimeMs: number }[] =>
      this.#db
        .prepare(query)
        .all(names)
        .flatMap(({ value: sha256 }) => {
          const stats = statSync(join(this.#pictures, sha256), { throwIfNoEntry: false });
          return stats?.isFile() ? [{ sha256, size: stats.size, mtimeMs: stats.mtimeMs }] : [];
        });
    // Only a loss takes the write lock.
    if (!this.#db.isNew && !unclaimed().length) return;
    this.#db.inTransaction(() => {
      const files = unclaimed();
      if (!this.#db.isNew && !files.length) return;
      // As old as the last of them, for retention.
      const newest = files.reduce((time, { mtimeMs }) => Math.max(time, mtimeMs), 0);
      this.save(lostTurn(new Date(newest || Date.now())));
      for (const { sha256, size } of files) this.#claim(LOST, sha256, size);
    });
  }

  /** None for a file that is missing or empty. */
  #inodeNow(): number | undefined {
    const stats = statSync(this.#folder.file('conversations.db'), { throwIfNoEntry: false });
    return stats?.size ? stats.ino : undefined;
  }

  #select(where: string, ...values: (string | number | Record<string, string | number | null>)[]): StoredTurn[] {
    const rows = this.#db.prepare(`SELECT ${COLUMNS} FROM turns WHERE ${where}`).all(...values) as Columns[];
    return rows.map(turnOf);
  }
}

/** What the stored record of a turn with this picture contains. */
function holding(imageId: string): string {
  return `"picture":{"id":${JSON.stringify(imageId)}`;
}

function turnOf({ asked, record, rowId, ...rest }: Columns): StoredTurn {
  return {
    ...rest,
    asked: JSON.parse(asked),
    record: record ? parseRecord(record) : undefined,
    rowId: rowId ?? undefined,
  };
}

function titleOf({ parts }: Asked): string {
  const texts = parts.flatMap((part) => ('text' in part && !part.textFile ? part.text : []));
  const names = parts.flatMap((part) => ('filename' in part ? part.filename : (part.textFile ?? [])));
  const title = (texts.join(' ') || names.map((name) => basename(name)).join(', ')).slice(0, 4 * TITLE_CHARACTERS);
  return [...title.replace(/\s+/g, ' ').trim()].slice(0, TITLE_CHARACTERS).join('');
}
