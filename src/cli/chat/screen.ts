// The chat in a terminal: the transcript, the editor below it, and the keys.
import { basename } from 'node:path';
import { failureOf, messageOf } from '../../base/errors.ts';
import { printable } from '../../base/text.ts';
import { advanced, brokenOff, concluded, type Step } from '../../turn/report/steps.ts';
import type { TurnEvent } from '../../turn/types.ts';
import { statusBar } from '../report.ts';
import { filesIn } from './dropped.ts';
import { COMMANDS, commandIn, type Session } from './session.ts';
import { TurnBlock } from './turn-block.ts';
import * as ui from './widgets.ts';

const KEYS = `
Enter sends; Shift+Enter, or \\ and Enter, starts a new line. ↑ recalls, and Tab completes a path.
Ctrl+V attaches the clipboard's picture. Dropping a file attaches it, and Backspace takes it off.
Esc or Ctrl+C cancels a turn. Ctrl+D leaves.`;
const WAITING = 'Looking… (Esc cancels)';
const HELD = 'Not sent yet. Press Enter again when this turn has ended.';
/** What `--resume` draws again. */
const TURNS_REDRAWN = 20;
const QUESTIONS_RECALLED = 100;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal brackets what is pasted with these
const PASTE = /^\x1b\[200~(.*)\x1b\[201~$/s;

export class Screen {
  readonly #session: Session;
  readonly #surface = ui.surface();
  readonly #transcript = new ui.Container();
  readonly #status = new ui.Container();
  readonly #footer = new ui.Container();
  readonly #editor = ui.editor(this.#surface, COMMANDS);
  readonly #spinner = ui.spinner(this.#surface);
  #model = '';
  #running?: AbortController;
  #busy = false;
  /** Whether Enter was pressed too early. */
  #held = false;
  #pasting = Promise.resolve();
  #leave = (): void => {};

  constructor(session: Session) {
    this.#session = session;
    this.#surface.children = [this.#transcript, this.#status, this.#editor, this.#footer];
    this.#surface.setFocus(this.#editor);
    this.#surface.addInputListener((keys) => ({ consume: this.#press(keys) }));
    this.#editor.onSubmit = (text) => void this.#submit(text);
  }

  /** Returns when the user leaves. */
  async run(): Promise<void> {
    const { folder, greeting, conversations } = this.#session;
    this.#say(`Chatting with ${folder.name}. Drop a picture here, paste one with Ctrl+V, or name its path.`);
    if (greeting) this.#say(greeting);
    const [turns, questions] = await Promise.all([
      this.#session.lastTurns(TURNS_REDRAWN),
      conversations.questions(QUESTIONS_RECALLED),
    ]);
    for (const { asked, steps = [] } of turns) this.#block(asked).show(steps);
    for (const { asked } of questions.toReversed()) {
      const [first] = asked;
      if (first && 'text' in first) this.#editor.addToHistory(printable(first.text));
    }
    await this.#settle();
    this.#surface.start();
    await new Promise<void>((resolve) => {
      this.#leave = resolve;
      process.once('SIGTERM', resolve).once('SIGHUP', resolve);
    });
    this.#running?.abort();
    this.#spinner.stop();
    // The release of the last key would otherwise be typed into the shell.
    await this.#surface.terminal.drainInput();
    this.#surface.stop();
  }

  /** Gives `false` for what is the editor's. */
  #press(keys: string): boolean {
    if (ui.isKeyRelease(keys)) return false;
    const { attached } = this.#session;
    const isEmpty = !this.#editor.getText();
    const canCancel = this.#running && !this.#editor.isShowingAutocomplete();
    const pasted = PASTE.exec(keys)?.[1];
    const dropped = pasted && !this.#editor.getText().startsWith('/image') ? filesIn(pasted) : [];

    if (dropped.length) attached.push(...dropped);
    // Some terminals answer their own paste key with nothing when the clipboard holds a picture.
    else if (pasted === '' || ui.matchesKey(keys, 'ctrl+v')) this.#paste();
    else if (ui.matchesKey(keys, 'ctrl+c')) this.#interrupt();
    else if (ui.matchesKey(keys, 'escape') && canCancel) this.#running?.abort();
    else if (ui.matchesKey(keys, 'backspace') && isEmpty && attached.length) attached.pop();
    else if (ui.matchesKey(keys, 'ctrl+d') && isEmpty) this.#leave();
    else return false;
    this.#drawFooter();
    return true;
  }

  #paste(): void {
    this.#pasting = this.#pasting.then(() => this.#attempt(() => this.#session.attachClipboard()));
  }

  #interrupt(): void {
    const { attached } = this.#session;
    if (this.#running && !this.#running.signal.aborted) this.#running.abort();
    else if (!this.#editor.getText() && !attached.length) this.#leave();
    else {
      this.#editor.setText('');
      attached.length = 0;
    }
  }

  async #submit(text: string): Promise<void> {
    const command = commandIn(text);
    if (command?.name === 'exit') return this.#leave();
    // The editor's own `disableSubmit` would ignore Enter without a word, even after `\`.
    if (this.#busy) return this.#hold(text);
    this.#busy = true;
    this.#editor.addToHistory(text);
    this.#spinner.setMessage(command ? 'One moment…' : WAITING);
    this.#spinner.start();
    this.#status.children = [this.#spinner];
    // Enter may come before the clipboard has answered.
    await this.#pasting;
    await this.#attempt(async () => {
      if (!command) return text || this.#session.attached.length ? this.#takeTurn(text) : undefined;
      const said = await this.#session.obey(command);
      if (said) this.#say(`\n${said}${command.name === 'help' ? `\n${KEYS}` : ''}`);
    });
    await this.#settle();
  }

  #hold(text: string): void {
    this.#editor.setText(text);
    this.#held = Boolean(text);
    this.#drawFooter();
  }

  async #takeTurn(text: string): Promise<void> {
    const block = this.#block([{ text }, ...this.#session.attached.map(({ name }) => ({ filename: name }))]);
    let steps: Step[] = [];
    const onEvent = (event: TurnEvent): void => {
      const isDownload = event.type === 'progress' && event.done < event.total;
      this.#spinner.setMessage(isDownload ? statusBar(event.label, event.done, event.total, event.unit) : WAITING);
      steps = advanced(steps, event);
      block.show(steps);
    };
    this.#running = new AbortController();
    const sending = this.#session.send(text, onEvent, this.#running.signal);
    this.#drawFooter();
    try {
      const { id, error } = await sending;
      block.show(concluded(steps, await this.#session.conversations.finalSteps(id, steps, error)));
    } catch (error) {
      block.show(concluded(steps, brokenOff(steps, failureOf(error))));
    }
  }

  /** Makes ready for the next message. */
  async #settle(): Promise<void> {
    this.#running = undefined;
    this.#spinner.stop();
    this.#status.children = [new ui.Spacer()];
    this.#busy = false;
    this.#held = false;
    this.#drawFooter();
    this.#model = (await this.#session.model()) ?? this.#model;
    this.#drawFooter();
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.#say(messageOf(error), ui.red));
    this.#drawFooter();
  }

  #block(asked: ConstructorParameters<typeof TurnBlock>[0]): TurnBlock {
    const block = new TurnBlock(asked, this.#session.conversations, () => this.#surface.requestRender());
    this.#transcript.addChild(block);
    return block;
  }

  #say(text: string, style: ui.Style = ui.dim): void {
    this.#transcript.addChild(ui.line(text, style));
  }

  #drawFooter(): void {
    const { attached, folder } = this.#session;
    const names = attached.map(({ name }) => basename(name)).join(', ');
    this.#footer.children = [
      names ? ui.line(`Attached: ${names}`, ui.cyan) : ui.line(`${folder.name} · ${this.#model} · /help`, ui.dim),
      ...(this.#held ? [ui.line(HELD, ui.yellow)] : []),
    ];
    this.#surface.requestRender();
  }
}
