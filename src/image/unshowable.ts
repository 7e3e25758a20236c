// Why a file cannot be shown. `Reason` and `Grant` are public, as parts of a receipt.

/** Why a picture was not shown. */
export type Reason =
  | 'too-large'
  | 'unsupported'
  | 'damaged'
  | 'not-an-image'
  | 'not-found'
  | 'not-permitted'
  | 'extra-image'
  | 'over-budget'
  | 'model-cannot-see'
  | 'text-only-route'
  | 'provider-refused'
  | 'turn-failed';

/** What a user could allow, to lift a refusal. It counts from the agent's next start. */
export type Grant =
  /** `path` is to be granted, unless it is already, and `denials` are to be taken off the deny list. */
  { kind: 'read'; agent: string; path?: string; denials: string[] } | { kind: 'host'; agent: string; host: string };

/** Thrown where the cause is known. A caller that knows the file's name turns it into a receipt. */
export class Unshowable extends Error {
  readonly reason: Reason;
  readonly grant?: Grant;

  constructor(reason: Reason, detail: string, grant?: Grant) {
    super(detail);
    this.reason = reason;
    this.grant = grant;
  }
}

/** The file is sound, but has no such page, region or time. */
export class OutOfRange extends Unshowable {
  readonly part: 'page' | 'region' | 'time';

  constructor(part: OutOfRange['part'], detail: string) {
    super('not-found', detail);
    this.part = part;
  }
}

export function cutShort(format: string): Unshowable {
  return new Unshowable('damaged', `The ${format} ends early. It may still be being written; if not, copy it again.`);
}

export function undecodable(format: string, cause: string): Unshowable {
  return new Unshowable('damaged', `The ${format} is damaged (${cause}). Export or copy it again.`);
}

export function unsupported(what: string): Unshowable {
  return new Unshowable('unsupported', `mur cannot open ${what}. Convert it to PNG or JPEG.`);
}

export function noVideo(): OutOfRange {
  return new OutOfRange('time', 'It is no video, so it has no times. Leave the time out.');
}

/** For a file that is read and not drawn. The time 0 is let through for any file. */
export function checkHasNoPixels({ region, at }: { region?: unknown; at?: number[] }): void {
  if (at?.[0]) throw noVideo();
  if (region)
    throw new OutOfRange('region', 'It is read as text and not drawn, so it has no regions. Leave the region out.');
}
