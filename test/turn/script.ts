// A conversation of real turns with a scripted model, and no server.
import { MurError } from '../../src/base/errors.ts';
import { ImageLoader } from '../../src/media/image-loader.ts';
import { MemoryStore } from '../../src/media/store.ts';
import { imagesIn, Refusal } from '../../src/models/adapter.ts';
import { Capabilities } from '../../src/models/capabilities/capabilities.ts';
import { traitsOf } from '../../src/models/capabilities/providers.ts';
import { textOf, textPart } from '../../src/models/conversation.ts';
import { runTurn } from '../../src/turn/turn.ts';

/** Each step answers one request: it gets the listener and the prompt, and gives a reply or throws. */
export class ScriptedModel {
  key = 'scripted';
  steps = [];
  prompts = [];
  otherwise = says('An answer.');

  constructor(entry = {}, describer?) {
    this.capabilities = new Capabilities(traitsOf({ provider: 'anthropic', ...entry }));
    this.describer = describer;
  }

  probe = async () => {};
  pull = async () => false;
  quote = ({ message }) => message;
  explain = ({ status, message }) => new MurError(status >= 500 ? 'model-unavailable' : 'model-refused', message);

  async ask(prompt, listener) {
    const parts = prompt.messages.flatMap((message) => message.parts);
    const seen = { ...prompt, text: textOf(parts), images: imagesIn(parts) };
    this.prompts.push(seen);
    return (this.steps.shift() ?? this.otherwise)(listener, seen);
  }

  get last() {
    return this.prompts.at(-1);
  }
}

const reply = (parts, stop = 'end') => ({
  role: 'assistant',
  parts,
  stop,
  usage: { input_tokens: 10, output_tokens: 5 },
});

export const says = (text, stop?) => (listener) => {
  listener.onStart?.();
  listener.onText?.(text);
  return reply([textPart(text)], stop);
};

export const calls = (name, args, stop?) => () => reply([{ type: 'tool-call', id: 'c1', name, args }], stop);

export const refuses = (status, message) => () => {
  throw new Refusal(status, message);
};

/** Streams some text, and then does `end`. */
export const breaksOff = (text, end) => (listener) => {
  listener.onStart();
  listener.onText(text);
  end?.();
  throw new MurError('model-unreachable', 'The connection broke.');
};

export class Talk {
  history = [];
  events = [];
  store = new MemoryStore();

  constructor(model = new ScriptedModel(), setting = {}) {
    this.model = model;
    this.setting = setting;
  }

  /** `pictures` maps names to bytes. */
  async ask(text, pictures = {}, { signal, ...request } = {}) {
    const attached = Object.entries(pictures).map(([name, content]) => ({ type: 'attachment', name, content }));
    const record = await runTurn(
      { parts: [textPart(text), ...attached], requireImages: false, ...request },
      {
        model: this.model,
        loader: new ImageLoader(this.store),
        // As from the database: nothing is shared by identity.
        history: JSON.parse(JSON.stringify(this.history)),
        maxSteps: 5,
        timeoutSecs: 60,
        onEvent: (event) => this.events.push(event),
        signal,
        ...this.setting,
      },
    );
    this.history.push(record);
    return record;
  }
}
