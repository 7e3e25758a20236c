// The chat in a terminal: the transcript, the editor below it, and the keys.

import { failureOf, messageOf } from '../../base/errors.ts';
import { count, formatTime } from '../../base/format.ts';
import { printable } from '../../base/text.ts';
import { shortName } from '../../files/inner-path.ts';
import { grantNow } from '../../manage/grants.ts';
import { advanced, brokenOff, concluded, type Step } from '../../turn/report/steps.ts';
import type { TurnEvent } from '../../turn/types.ts';
import { statusBar } from '../report.ts';
import { COMMANDS, type Command, commandIn } from './commands.ts';
import { Composer } from './composer.ts';
import { droppedFiles } from './files.ts';
import { footerLines } from './footer.ts';
import {
  answerIn,
  continuation,
  lockedFiles,
  passwordQuestion,
  permissionQuestion,
  refusedPaths,
} from './permission.ts';
import type { Message, Request, Session } from './session.ts';
import { TurnBlock } from './turn-block.ts';
import * as ui from './widgets.ts';

const KEYS = `
Enter sends, or during a turn queues; Shift+Enter, or \\ and Enter, starts a new line.
↑ takes a queued message back, or recalls an earlier one. Tab completes a path.
To attach: type @ and a path, drop a file, or paste a picture with Ctrl+V. Backspace takes one off.
Esc or Ctrl+C cancels a turn. Ctrl+D leaves.`;
const WAITING = 'Looking… (Esc cancels)';
/** These commands do not touch the conversation, and so need not wait for a turn. */
const AT_ONCE = ['image', 'help'];
/** What resuming draws again. */
const TURNS_REDRAWN = 20;
const QUESTIONS_RECALLED = 100;
const CONVERSATIONS_OFFERED = 200;
/** The model may be changed from another terminal. */
const MODEL_CHECK_MS = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal brackets what is pasted with these
const PASTE = /^\x1b\[200~(.*)\x1b\[201~$/s;

export class Screen {
  readonly #session: Session;
  readonly #composer: Composer;
  readonly #surface = ui.surface();
  readonly #transcript = new ui.Container();
  readonly #editor = ui.editor(this.#surface, COMMANDS);
  readonly #spinner = ui.spinner(this.#surface);
  readonly #pictureNames = new Map<string, string>();
  /** Paths that the user would not allow or unlock, and is not asked about again before a `/retry`. */
  readonly #declined = new Set<string>();
  #model = '';
  #busy = false;
  #running?: AbortController;
  #question?: { text: string; answer(isYes: boolean): void };
  /** Stands in the editor's place. */
  #dialog?: ui.Component[];
  /** Attaching takes time, and Enter must not overtake it. */
  #input = Promise.resolve();
  #leave = (): void => {};

  constructor(session: Session) {
    this.#session = session;
    this.#composer = new Composer(this.#editor, session.attached);
    this.#surface.setFocus(this.#editor);
    this.#surface.addInputListener((keys) => ({ consume: this.#press(keys) }));
    this.#editor.onSubmit = (text) => this.#submit(text);
    this.#editor.onChange = () => this.#draw();
  }

  /** Returns when the user leaves. */
  async run(): Promise<void> {
    const { greeting, conversations } = this.#session;
    this.#say('Ask anything. To attach a file, type @ and its path, drop it here, or paste it with Ctrl+V.');
    if (greeting) this.#say(greeting);
    const [questions] = await Promise.all([conversations.questions(QUESTIONS_RECALLED), this.#showEarlierTurns()]);
    for (const [first] of questions.map(({ asked }) => asked).reverse()) {
      if (first && 'text' in first && !first.textFile) this.#editor.addToHistory(printable(first.text));
    }
    await this.#checkModel();
    this.#draw();
    const checking = setInterval(() => void this.#checkModel(), MODEL_CHECK_MS);
    this.#surface.start();
    await new Promise<void>((resolve) => {
      this.#leave = resolve;
      process.once('SIGTERM', resolve).once('SIGHUP', resolve);
    });
    clearInterval(checking);
    this.#composer.queue.length = 0;
    this.#running?.abort();
    this.#spinner.stop();
    // The release of the last key would otherwise be typed into the shell.
    await this.#surface.terminal.drainInput();
    this.#surface.stop();
  }

  /** Gives `false` for what is the editor's or the dialog's. */
  #press(keys: string): boolean {
    if (ui.isKeyRelease(keys) || this.#dialog) return false;
    const { attached } = this.#session;
    const isEmpty = !this.#editor.getText();
    const isEscape = ui.matchesKey(keys, 'escape') && !this.#editor.isShowingAutocomplete();
    const pasted = PASTE.exec(keys)?.[1];
    const dropped = pasted && !/^\/image|@"?$/.test(this.#editor.getText()) ? droppedFiles(pasted) : [];
    if (pasted) this.#composer.notePaste(pasted);

    if (dropped.length) attached.push(...dropped);
    // Some terminals answer their own paste key with nothing when the clipboard holds a picture.
    else if (pasted === '' || ui.matchesKey(keys, 'ctrl+v')) this.#inOrder(() => this.#session.attachClipboard());
    else if (this.#question && (isEscape || ui.matchesKey(keys, 'ctrl+c'))) this.#question.answer(false);
    else if (ui.matchesKey(keys, 'ctrl+c')) this.#interrupt();
    else if (isEscape && this.#running) this.#running.abort();
    else if (ui.matchesKey(keys, 'up') && isEmpty && this.#composer.queue.length) this.#composer.takeBack(1);
    else if (ui.matchesKey(keys, 'backspace') && isEmpty && attached.length) attached.pop();
    else if (ui.matchesKey(keys, 'ctrl+d') && isEmpty) this.#leave();
    else return false;
    this.#draw();
    return true;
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

  #submit(text: string): void {
    const command = commandIn(text);
    const answer = this.#question && answerIn(text);
    if (command?.name === 'exit') this.#leave();
    else if (answer !== undefined) this.#question?.answer(answer);
    else {
      this.#editor.addToHistory(text);
      this.#inOrder(async () => {
        if (command && AT_ONCE.includes(command.name)) return this.#obey(command);
        this.#composer.enqueue(text);
        // Sending another message answers the open question with no.
        if (text) this.#question?.answer(false);
        if (!this.#busy) void this.#workOffQueue();
      });
    }
  }

  #inOrder(work: () => Promise<void>): void {
    this.#input = this.#input
      .then(() => work().catch((error: unknown) => this.#complain(error)))
      .then(() => this.#draw());
  }

  async #workOffQueue(): Promise<void> {
    const { queue } = this.#composer;
    this.#busy = true;
    this.#spinner.start();
    for (let next = queue.shift(); next; next = queue.shift()) {
      const wentWell = await this.#take(next).catch((error: unknown) => this.#complain(error));
      // What follows was written for an answer that did not come.
      if (!wentWell) this.#composer.takeBack();
    }
    this.#busy = false;
    this.#composer.forgetSentPastes();
    this.#spinner.stop();
    this.#draw();
    await this.#checkModel();
  }

  /** Gives whether it went well. */
  async #take(message: Message): Promise<boolean> {
    const command = commandIn(message.text);
    if (!command) return this.#converse(this.#session.request(message));
    this.#spinner.setMessage('One moment…');
    this.#draw();
    if (command.name === 'retry') {
      this.#declined.clear();
      return this.#converse(await this.#session.retry());
    }
    await (command.name === 'resume' ? this.#resume(command.argument) : this.#obey(command));
    return true;
  }

  async #obey(command: Command): Promise<void> {
    const said = await this.#session.obey(command);
    if (said) this.#say(`\n${said}${command.name === 'help' ? `\n${KEYS}` : ''}`);
  }

  /** A turn, and another for each time that the user lifts a refusal. */
  async #converse(request: Request): Promise<boolean> {
    const steps = await this.#takeTurn(request);
    const { folder } = this.#session;
    const allowed: string[] = [];
    for (const path of refusedPaths(steps, folder.name).filter((it) => !this.#declined.has(it))) {
      if (await this.#confirm(permissionQuestion(path, folder.name))) {
        await grantNow(folder, path);
        allowed.push(path);
        this.#say(`\n${folder.name} may now read ${path}.`);
      } else {
        this.#declined.add(path);
        this.#say(`\n${path} is not allowed. /retry asks again.`);
      }
    }
    allowed.push(...(await this.#unlock(steps)));
    if (!allowed.length) return !steps.some(({ type }) => type === 'failure');
    const text = continuation(steps, allowed);
    return this.#converse(text ? this.#session.request({ text, files: [] }) : await this.#session.retry());
  }

  /** Gives the file for which a password was typed. Only one, since that password may open the others too. */
  async #unlock(steps: Step[]): Promise<string[]> {
    const [name] = lockedFiles(steps).filter((it) => !this.#declined.has(it));
    if (!name) return [];
    const password = await this.#ask(passwordQuestion(name), ui.passwordField);
    if (password) {
      await this.#session.unlock(password);
      return [name];
    }
    this.#declined.add(name);
    this.#say(`\n${shortName(name)} stays locked. /retry asks again.`);
    return this.#unlock(steps);
  }

  async #takeTurn(request: Request): Promise<Step[]> {
    const block = this.#block(request);
    let steps: Step[] = [];
    const onEvent = (event: TurnEvent): void => {
      const isDownload = event.type === 'progress' && event.done < event.total;
      this.#spinner.setMessage(isDownload ? statusBar(event.label, event.done, event.total, event.unit) : WAITING);
      steps = advanced(steps, event);
      block.show(steps);
    };
    this.#running = new AbortController();
    this.#spinner.setMessage(WAITING);
    this.#draw();
    const final = await request.send(onEvent, this.#running.signal).then(
      ({ id, error }) => this.#session.conversations.finalSteps(id, steps, error),
      (error: unknown) => brokenOff(steps, failureOf(error)),
    );
    this.#running = undefined;
    block.show(concluded(steps, final));
    return final;
  }

  async #confirm(text: string): Promise<boolean> {
    const isYes = await new Promise<boolean>((answer) => {
      this.#question = { text, answer };
      this.#draw();
    });
    this.#question = undefined;
    this.#draw();
    return isYes;
  }

  async #resume(words: string): Promise<void> {
    const { conversations, total } = await this.#session.conversations.list({ words, limit: CONVERSATIONS_OFFERED });
    if (!total) return this.#say(`\nThere is no earlier conversation${words && ` with the words "${words}"`}.`);
    const items = conversations.map(({ contextId, title, turns, updatedAt }) => ({
      value: contextId,
      label: title || '(no words)',
      description: `${formatTime(updatedAt)}, ${count(turns, 'turn')}`,
    }));
    const more =
      total > items.length ? ` These are the last ${items.length} of ${total}; /resume WORDS searches all.` : '';
    const chosen = await this.#ask(`Choose a conversation with ↑, ↓ and Enter. Esc goes back.${more}`, (onEnd) =>
      ui.picker(items, onEnd),
    );
    if (chosen === undefined) return;
    this.#say(`\n${this.#session.resume(chosen)}`);
    await this.#showEarlierTurns();
  }

  async #ask(
    heading: string,
    fieldFor: (onEnd: (value?: string) => void) => ui.Component,
  ): Promise<string | undefined> {
    const chosen = await new Promise<string | undefined>((resolve) => {
      const field = fieldFor(resolve);
      this.#dialog = [new ui.Spacer(), ui.line(heading, ui.bold), field, new ui.Spacer()];
      this.#surface.setFocus(field);
      this.#draw();
    });
    this.#dialog = undefined;
    this.#surface.setFocus(this.#editor);
    this.#draw();
    return chosen;
  }

  async #showEarlierTurns(): Promise<void> {
    for (const { asked, steps = [] } of await this.#session.lastTurns(TURNS_REDRAWN))
      this.#block({ asked }).show(steps);
  }

  async #checkModel(): Promise<void> {
    // Settings that cannot be read are told by the next turn.
    const model = await this.#session.model().catch(() => this.#model);
    // Even a redraw that changes nothing writes to the terminal, which may then scroll down.
    if (model === this.#model) return;
    this.#model = model;
    this.#draw();
  }

  #block(question: Pick<Request, 'asked' | 'isRetry'>): TurnBlock {
    const redraw = (): void => this.#surface.requestRender();
    const block = new TurnBlock(question, this.#session, this.#pictureNames, redraw);
    this.#transcript.addChild(block);
    return block;
  }

  #say(text: string, style: ui.Style = ui.dim): void {
    this.#transcript.addChild(ui.line(text, style));
  }

  #complain(error: unknown): void {
    this.#say(`\n${messageOf(error)}`, ui.red);
  }

  #draw(): void {
    const { folder, usage } = this.#session;
    const status = this.#busy ? this.#spinner : new ui.Spacer();
    const above = this.#question ? ui.line(`\n${this.#question.text}`, ui.yellow) : status;
    this.#surface.children = [
      this.#transcript,
      ...(this.#dialog ?? [above, ...this.#composer.queueLines(), this.#editor]),
      ...footerLines(folder.name, this.#model, usage, this.#composer.filesFor(this.#editor.getText())),
    ];
    this.#surface.requestRender();
  }
}
