// A turn's record as the database holds it. Old records are upgraded as they are read, and never rewritten.
import { upgradeNotice } from '../../turn/report/stored-notice.ts';
import type { TurnRecord } from '../../turn/types.ts';

const VERSION = 3;

type Version2 = Omit<TurnRecord, 'refusedImages'> & { version: 2; bans: TurnRecord['refusedImages'] };
type Version1 = Omit<Version2, 'version' | 'notices'> & { version?: undefined; notices: string[] };
type Stored = Version1 | Version2 | (TurnRecord & { version: typeof VERSION });

export function serializeRecord(record: TurnRecord): string {
  return JSON.stringify({ ...record, version: VERSION });
}

export function parseRecord(json: string): TurnRecord {
  const stored: Stored = JSON.parse(json);
  if (stored.version === VERSION) return stored;
  const { bans, ...rest } = stored.version ? stored : fromVersion1(stored);
  return { ...rest, refusedImages: bans };
}

function fromVersion1(stored: Version1): Version2 {
  // Version 1 does not say whether a failed turn would fail later ones too, so it stays out of prompts.
  return { ...stored, version: 2, notices: stored.notices.map(upgradeNotice), ...(stored.error && { excluded: true }) };
}
