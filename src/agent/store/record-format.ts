// A turn's record as the database holds it. Old records are upgraded as they are read, and never rewritten.
import { upgradeNotice } from '../../turn/report/stored-notice.ts';
import type { TurnRecord } from '../../turn/types.ts';

const VERSION = 2;

type Version1 = Omit<TurnRecord, 'notices'> & { version?: undefined; notices: string[] };
type Stored = Version1 | (TurnRecord & { version: typeof VERSION });

export function serializeRecord(record: TurnRecord): string {
  return JSON.stringify({ version: VERSION, ...record });
}

export function parseRecord(json: string): TurnRecord {
  const stored: Stored = JSON.parse(json);
  if (stored.version) return stored;
  return {
    ...stored,
    notices: stored.notices.map(upgradeNotice),
    // Version 1 does not say whether a failed turn would fail later ones too, so it stays out of prompts.
    ...(stored.error && { excluded: true }),
  };
}
