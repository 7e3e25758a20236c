// One turn on the screen: the question, and then its steps as they come.
import { basename } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import type { ConversationsClient } from '../../transport/client/conversations.ts';
import type { AskedPart } from '../../transport/owner-api.ts';
import { noticeText } from '../../turn/report/notice.ts';
import type { Step } from '../../turn/report/steps.ts';
import type { Receipt } from '../../vision/receipt.ts';
import { receiptLine, toolLine, wordsOf } from '../report.ts';
import {
  bold,
  type Component,
  Container,
  canShowPictures,
  dim,
  green,
  line,
  markdown,
  picture,
  red,
  Spacer,
  yellow,
} from './widgets.ts';

const THUMBNAIL_EDGE = 640;

export class TurnBlock extends Container {
  readonly #head: Component[];
  readonly #conversations: ConversationsClient;
  readonly #redraw: () => void;
  readonly #drawn = new WeakMap<Step, Component>();
  /** By the hash of what was sent. Each is filled when its picture has loaded. */
  readonly #thumbnails = new Map<string, Container>();

  constructor(asked: AskedPart[], conversations: ConversationsClient, redraw: () => void) {
    super();
    const words = wordsOf(asked).filter(Boolean);
    this.#head = [new Spacer(), line(`> ${words.join(' ').replaceAll('\n', '\n  ')}`, bold)];
    this.#conversations = conversations;
    this.#redraw = redraw;
    this.show([]);
  }

  show(steps: Step[]): void {
    const drawn = steps.map((step) => {
      const component = this.#drawn.get(step) ?? this.#draw(step);
      this.#drawn.set(step, component);
      return component;
    });
    this.children = [...this.#head, ...drawn];
    this.#redraw();
  }

  #draw(step: Step): Component {
    switch (step.type) {
      case 'text':
        return stack(new Spacer(), markdown(step.text));
      case 'tool':
        return line(toolLine(step), dim);
      case 'notice':
        return line(noticeText(step.notice), yellow);
      case 'failure':
        return step.canceled ? line('Canceled.', dim) : line(step.text, red);
      case 'receipt':
        return this.#receipt(step.receipt);
    }
  }

  #receipt(receipt: Receipt): Component {
    if (receipt.status === 'withheld') return line(receiptLine(receipt), red);
    if (receipt.status === 'ready') return line(`… ${basename(receipt.name)} is on its way`, dim);
    const [first] = canShowPictures() ? receipt.sent : [];
    return stack(line(receiptLine(receipt), green), ...(first ? [this.#thumbnail(first.sha256)] : []));
  }

  #thumbnail(sha256: string): Component {
    const known = this.#thumbnails.get(sha256);
    if (known) return known;
    const frame = new Container();
    this.#thumbnails.set(sha256, frame);
    void this.#conversations
      .picture(sha256)
      .then(thumbnailOf)
      .then(picture, (error: unknown) => line(messageOf(error), yellow))
      .then((shown) => {
        frame.addChild(shown);
        this.#redraw();
      });
    return frame;
  }
}

/** Kitty takes nothing but PNG. */
async function thumbnailOf(bytes: Buffer): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  return sharp(bytes)
    .resize(THUMBNAIL_EDGE, THUMBNAIL_EDGE, { fit: 'inside', withoutEnlargement: true })
    .png()
    .toBuffer();
}

function stack(...components: Component[]): Component {
  return Object.assign(new Container(), { children: components });
}
