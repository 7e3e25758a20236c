// The user's side of a turn: the message with its attachments, and the files that its text names.

import type { Place } from '../../access/files.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { type Content, picturePart, type TextPart, textPart, type UserMessage } from '../../models/conversation.ts';
import { excerpt, textIn } from '../../tools/text-file.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { type ImageRef, withhold, withholdFor } from '../../vision/picture.ts';
import type { Disclosure } from '../report/notices.ts';
import type { TurnRequest } from '../types.ts';
import { type Named, namedIn } from './named-files.ts';

export class Opening {
  readonly message: UserMessage = { role: 'user', parts: [] };
  readonly #disclosure: Disclosure;
  readonly #context: ToolContext;
  readonly #named = new Map<TextPart, Named[]>();
  /** What needs no opening any more, by path or name. */
  readonly #settled = new Set<string>();

  constructor(context: ToolContext, disclosure: Disclosure) {
    this.#disclosure = disclosure;
    this.#context = context;
  }

  async receive({ parts }: TurnRequest, earlier: ImageRef[]): Promise<void> {
    const { admit, files } = this.#context;
    const written: TextPart[] = [];
    const admitted = parts.map(async (part): Promise<Content> => {
      if (part.type === 'attachment') {
        return picturePart(await admit(part.content, { source: 'message', name: part.name }, part.view));
      }
      const text = { ...textPart(part.text), nameless: part.nameless };
      if ('filename' in part) this.#disclosure.fileRead(part.filename);
      else written.push(text);
      return text;
    });
    this.message.parts.push(...(await Promise.all(admitted)));

    const attached = parts.flatMap((part) => (part.type === 'attachment' ? [part.name] : []));
    for (const part of written) this.#named.set(part, await namedIn(part.text, { files, attached, earlier }));
    this.#writeNameless(attached.length);
  }

  settle(path: string): void {
    this.#settled.add(path);
  }

  /** Whether the text names a picture that the model has neither had nor been told about. */
  get hasUnopened(): boolean {
    return this.#unsettled().some(({ is }) => is === 'picture' || is === 'svg');
  }

  /** Opens the named pictures that a model with tools has left alone. */
  openPictures(): Promise<Content[]> {
    return this.#openEach((named) =>
      named.is === 'picture' || named.is === 'svg' ? this.#view(named.place) : undefined,
    );
  }

  /** Opens all that is named, for a model that cannot. */
  openAll(traits: Traits): Promise<Content[]> {
    const texts = this.#unsettled().filter(({ is }) => is === 'file' || is === 'svg').length;
    const share = Math.floor(this.#context.maxTextBytes / (texts || 1));
    return this.#openEach((named) => {
      if (named.is === 'picture') return this.#view(named.place);
      if (named.is === 'file' || named.is === 'svg') return this.#read(named.place, share);
      // It may have given way, and this model cannot ask for it.
      if (named.is === 'earlier') return picturePart(named.image);
      if (named.is === 'attached' || !traits.guesses) return undefined;
      const detail =
        named.is === 'url'
          ? 'A URL in the text is not fetched. Attach the picture, or download it and give the file.'
          : 'No such file was found. Give its full path.';
      return picturePart(withhold({ source: 'message', name: named.span.text }, 'not-found', detail));
    });
  }

  async #openEach(open: (named: Named) => Content | Promise<Content> | undefined): Promise<Content[]> {
    const opened = this.#unsettled().flatMap((named) => {
      const content = open(named);
      if (content) this.settle(keyOf(named));
      return content ?? [];
    });
    return Promise.all(opened);
  }

  /** Each once, however often it is named. */
  #unsettled(): Named[] {
    const byKey = new Map([...this.#named.values()].flat().map((named) => [keyOf(named), named]));
    return [...byKey].flatMap(([key, named]) => (this.#settled.has(key) ? [] : [named]));
  }

  async #view(place: Place): Promise<Content> {
    const { admit, files } = this.#context;
    return picturePart(await admit(() => files.read(place), { source: 'view_image', name: place.path }));
  }

  async #read(place: Place, maxBytes: number): Promise<Content> {
    const { path } = place;
    const bytes = await this.#context.files
      .read(place)
      .catch((error: unknown) => withholdFor({ source: 'read_file', name: path }, error));
    const text = Buffer.isBuffer(bytes) ? textIn(bytes) : undefined;
    const part = text === undefined ? undefined : excerpt(text, 1, Number.POSITIVE_INFINITY, maxBytes);
    if (!part) {
      const why = Buffer.isBuffer(bytes) ? 'It is neither a picture nor UTF-8 text.' : bytes.detail;
      this.#disclosure.fileUnread(path, why);
      return { ...textPart(`[file not shown: ${path}. ${why} Do not guess what it holds.]`), nameless: '' };
    }
    this.#disclosure.fileRead(path, part);
    return fileTextPart(path, part.cutAt ? `${part.text}\n[The rest is cut off.]` : part.text);
  }

  /** Gives each text a form with "the file" or "picture 2" in place of names. Attached pictures are counted first. */
  #writeNameless(attachments: number): void {
    const isSent = (named: Named): boolean => named.is === 'earlier' || (named.is === 'picture' && named.place.found);
    const sent = [...new Set([...this.#named.values()].flat().filter(isSent).map(keyOf))];
    const inPlaceOf = (named: Named): string => {
      if (named.is === 'file' || named.is === 'svg') return 'the file';
      const index =
        named.is === 'attached' ? named.index : isSent(named) ? attachments + sent.indexOf(keyOf(named)) : -1;
      if (index < 0) return 'another picture';
      return attachments + sent.length > 1 ? `picture ${index + 1}` : 'the picture';
    };
    for (const [part, names] of this.#named) {
      const pieces = names.map(
        (named, i) => part.text.slice(names[i - 1]?.span.end ?? 0, named.span.start) + inPlaceOf(named),
      );
      if (names.length) part.nameless = pieces.join('') + part.text.slice(names.at(-1)?.span.end);
    }
  }
}

export function fileTextPart(name: string, content: string): TextPart {
  return { ...textPart(`[file ${name}]\n${content}`), nameless: `The file:\n${content}` };
}

function keyOf(named: Named): string {
  if ('place' in named) return named.place.path;
  return named.is === 'earlier' ? named.image.id : named.span.text;
}
