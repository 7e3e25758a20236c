// One turn on the screen: the question, and then its steps as they come.

import { basename } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { count } from '../../base/format.ts';
import { shortName } from '../../files/inner-path.ts';
import { formatSize } from '../../image/geometry.ts';
import { type Output, SHOW_IMAGE } from '../../media/output.ts';
import type { Receipt } from '../../media/receipt.ts';
import type { AskedPart } from '../../transport/owner-api.ts';
import { CANCELED } from '../../turn/deadline.ts';
import { foldable, grouped, type ReceiptStep } from '../../turn/report/inner-steps.ts';
import { noticeText } from '../../turn/report/notice.ts';
import type { Step, ToolStep } from '../../turn/report/steps.ts';
import { outputLines, withStoredPath } from '../outputs.ts';
import { receiptLine, sourceLines, toolLine, wordsOf } from '../report.ts';
import { withChatRemedy } from './permission.ts';
import type { Session } from './session.ts';
import {
  bold,
  type Component,
  Container,
  canShowPictures,
  dim,
  green,
  indented,
  line,
  markdown,
  PICTURE_SIZES,
  type PictureSize,
  picture,
  red,
  Spacer,
  shortLine,
  yellow,
} from './widgets.ts';

export class TurnBlock extends Container {
  readonly #head: Component[];
  readonly #session: Session;
  readonly #redraw: () => void;
  readonly #drawn = new WeakMap<Step, Component>();
  /** By the use and the hash of a picture. Each is filled when that has loaded. */
  readonly #frames = new Map<string, Container>();
  readonly #names: Map<string, string>;

  /** `names` has the file's name for each picture's id. The blocks of a chat share it, and add to it. */
  constructor(
    { asked, isRetry }: { asked: AskedPart[]; isRetry?: boolean },
    session: Session,
    names: Map<string, string>,
    redraw: () => void,
  ) {
    super();
    const parts = asked.map((part) => ('text' in part && part.textFile ? { filename: part.textFile } : part));
    const words = wordsOf(parts).filter(Boolean);
    this.#names = names;
    this.#head = [new Spacer(), line(`${isRetry ? '↻' : '>'} ${words.join(' ').replaceAll('\n', '\n  ')}`, bold)];
    this.#session = session;
    this.#redraw = redraw;
    this.show([]);
  }

  show(steps: Step[]): void {
    const drawn = grouped(steps).flatMap(({ step, inner }) => {
      const folded = foldable(inner);
      const unfolded = inner.filter((it) => !folded.includes(it)).map((it) => this.#drawOnce(it));
      return [this.#drawOnce(step), ...[...(folded.length ? [foldedLine(folded)] : []), ...unfolded].map(indented)];
    });
    this.children = [...this.#head, ...drawn];
    this.#redraw();
  }

  #drawOnce(step: Step): Component {
    const component = this.#drawn.get(step) ?? this.#draw(withChatRemedy(step, this.#session.folder.name));
    this.#drawn.set(step, component);
    return component;
  }

  #draw(step: Step): Component {
    switch (step.type) {
      case 'text':
        return stack(new Spacer(), markdown(step.text));
      case 'tool':
        return this.#tool(step);
      case 'notice':
        return line(noticeText(step.notice), step.notice.kind === 'small-model' ? dim : yellow);
      case 'declined':
        return stack(new Spacer(), line(step.text, yellow), line('/guess shows what it guessed.', dim));
      case 'sources':
        return stack(...sourceLines(step.sources).map((text) => line(text, dim)));
      case 'failure':
        if (!step.canceled) return line(step.text, red);
        return line(step.text === CANCELED ? 'Canceled.' : step.text, dim);
      case 'receipt':
        return this.#receipt(step.receipt);
      case 'output':
        return this.#output(step.output);
    }
  }

  #tool({ name, subject, view, failure }: ToolStep): Component {
    const { page, region } = view ?? {};
    const about = [
      this.#names.get(subject) ?? subject,
      page && `page ${page}`,
      region && `${formatSize(region)} at ${region.x},${region.y}`,
    ];
    const call = toolLine({ name, subject: about.filter(Boolean).join(', ') });
    if (!failure) return line(call, dim);
    return failure.grant
      ? line(`${call}: refused`, red)
      : stack(line(`${call}: failed`, red), shortLine(failure.text, dim));
  }

  #receipt(receipt: Receipt): Component {
    if (receipt.id) this.#names.set(receipt.id, basename(receipt.name));
    if (receipt.status === 'withheld') return line(receiptLine(receipt), red);
    if (receipt.status === 'ready') return line(`… ${shortName(receipt.name)} is on its way`, dim);
    const [first] = canShowPictures() && receipt.source !== SHOW_IMAGE ? receipt.sent : [];
    return stack(line(receiptLine(receipt), green), ...(first ? [this.#thumbnail(first.sha256)] : []));
  }

  #thumbnail(sha256: string): Component {
    return this.#once(`sent ${sha256}`, sha256, (bytes) => pictureOf(bytes, PICTURE_SIZES.thumbnail));
  }

  #output(output: Output): Component {
    return this.#once(`output ${output.sha256}`, output.sha256, async (bytes) => {
      const named = canShowPictures() ? output : withStoredPath(output, this.#session.folder);
      return stack(
        ...(canShowPictures() ? [await pictureOf(bytes, PICTURE_SIZES.large)] : []),
        line(outputLines(named).join('\n')),
        line('/save writes it into this folder.', dim),
      );
    });
  }

  #once(key: string, sha256: string, draw: (bytes: Buffer) => Promise<Component>): Component {
    const known = this.#frames.get(key);
    if (known) return known;
    const frame = new Container();
    this.#frames.set(key, frame);
    void this.#session.conversations
      .picture(sha256)
      .then(draw)
      .catch((error: unknown) => line(messageOf(error), yellow))
      .then((shown) => {
        frame.addChild(shown);
        this.#redraw();
      });
    return frame;
  }
}

function foldedLine(steps: ReceiptStep[]): Component {
  const names = steps.map(({ receipt }) => basename(receipt.name)).join(', ');
  const files = `${count(steps.length, 'file')} inside: ${names}`;
  const isSent = steps.every(({ receipt }) => receipt.status !== 'ready');
  return isSent ? shortLine(`✓ ${files}`, green) : shortLine(`… ${files}`, dim);
}

/** Kitty takes nothing but PNG. */
async function pictureOf(bytes: Buffer, size: PictureSize): Promise<Component> {
  const { default: sharp } = await import('sharp');
  const png = await sharp(bytes)
    .resize(size.edge, size.edge, { fit: 'inside', withoutEnlargement: true })
    .png()
    .toBuffer();
  return picture(png, size);
}

function stack(...components: Component[]): Component {
  return Object.assign(new Container(), { children: components });
}
