// The next messages: the one in the editor with its files, and those that wait for the running turn.
import { printable } from '../../base/text.ts';
import type { OutgoingFile } from '../../transport/client/file-parts.ts';
import { commandIn } from './commands.ts';
import { markedFiles } from './files.ts';
import { namesOf } from './footer.ts';
import type { Message } from './session.ts';
import * as ui from './widgets.ts';

export class Composer {
  readonly queue: Message[] = [];
  readonly #pastes: string[] = [];
  readonly #editor: ui.Editor;
  readonly #attached: OutgoingFile[];

  constructor(editor: ui.Editor, attached: OutgoingFile[]) {
    this.#editor = editor;
    this.#attached = attached;
  }

  /** What would go with this text. */
  filesFor(text: string): OutgoingFile[] {
    const marked = commandIn(text) ? [] : markedFiles(text, this.#pastes);
    return [...this.#attached, ...marked.filter(({ name }) => !this.#attached.some((file) => file.name === name))];
  }

  enqueue(text: string): void {
    const isCommand = Boolean(commandIn(text));
    const files = isCommand ? [] : this.filesFor(text);
    if (!isCommand) this.#attached.length = 0;
    if (text || files.length) this.queue.push({ text, files });
  }

  notePaste(text: string): void {
    this.#pastes.push(printable(text));
  }

  forgetSentPastes(): void {
    if (!this.#editor.getText()) this.#pastes.length = 0;
  }

  /** Moves the last `amount` queued messages back into the editor, before what is there. */
  takeBack(amount = this.queue.length): void {
    const messages = this.queue.splice(this.queue.length - amount);
    if (!messages.length) return;
    this.#attached.unshift(...messages.flatMap(({ files }) => files));
    this.#editor.setText(
      [...messages.map(({ text }) => text), this.#editor.getExpandedText()].filter(Boolean).join('\n'),
    );
  }

  queueLines(): ui.Component[] {
    return this.queue.map(({ text, files }) =>
      ui.shortLine(`Queued: ${[text, files.length ? `[${namesOf(files)}]` : ''].join(' ').trim()}`, ui.dim),
    );
  }
}
