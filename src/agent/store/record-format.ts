// A turn's record as the database holds it. Old records are upgraded as they are read, and never rewritten.
import { isAbsolute } from 'node:path';
import { isWithheld } from '../../media/picture.ts';
import { mapPictures, type PicturePart } from '../../models/conversation.ts';
import { upgradeNotice } from '../../turn/report/stored-notice.ts';
import type { TurnRecord } from '../../turn/types.ts';

const VERSION = 4;
/** Up to version 3, these tools gave drawings and zooms into them, which cannot be told from zooms into attachments. */
const DRAWING_TOOLS = ['show_image', 'compare_images', 'ask_agent', 'view_image'];

/** Its pictures have no `provenance`. */
type Version3 = TurnRecord & { version: 3 };
type Version2 = Omit<TurnRecord, 'refusedImages'> & { version: 2; bans: TurnRecord['refusedImages'] };
type Version1 = Omit<Version2, 'version' | 'notices'> & { version?: undefined; notices: string[] };
type Stored = Version1 | Version2 | Version3 | (TurnRecord & { version: typeof VERSION });

export function serializeRecord(record: TurnRecord): string {
  return JSON.stringify({ ...record, version: VERSION });
}

export function parseRecord(json: string): TurnRecord {
  let stored: Stored = JSON.parse(json);
  if (!stored.version) stored = fromVersion1(stored);
  if (stored.version === 2) stored = fromVersion2(stored);
  return stored.version === 3 ? { ...stored, messages: mapPictures(stored.messages, withProvenance) } : stored;
}

function fromVersion1(stored: Version1): Version2 {
  // Version 1 does not say whether a failed turn would fail later ones too, so it stays out of prompts.
  return { ...stored, version: 2, notices: stored.notices.map(upgradeNotice), ...(stored.error && { excluded: true }) };
}

function fromVersion2({ bans, ...rest }: Version2): Version3 {
  return { ...rest, version: 3, refusedImages: bans };
}

/** A file that a tool opened is named by its whole path, and a drawing never is. */
function withProvenance(part: PicturePart): PicturePart {
  const { picture } = part;
  if (isWithheld(picture)) return part;
  const mayBeDrawing = DRAWING_TOOLS.includes(picture.source) && !isAbsolute(picture.name);
  return { ...part, picture: { ...picture, provenance: mayBeDrawing ? 'unmasked-drawing' : 'original' } };
}
