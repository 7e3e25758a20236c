import { Entry } from '../../src/models/config/entry.ts';
import { textPart } from '../../src/models/conversation.ts';
import { Model } from '../../src/models/model.ts';

/** A model on the stand-in, in this process. */
export function modelOf(world, api, more = {}) {
  const entry = Entry.parse(world.entry(api, { secret: undefined, ...more }));
  return new Model({ key: 'eyes', entry }).unlock();
}

export function ask(model, prompt = {}, listener = {}) {
  return model.ask(
    { system: '', tools: [], messages: [{ role: 'user', parts: [textPart('Go.')] }], ...prompt },
    listener,
  );
}
