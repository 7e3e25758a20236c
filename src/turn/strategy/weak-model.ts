// A small model describes a missing picture from its name, whatever it is told. So it gets no names, notes or
// instructions, and mur tells the user what is missing.
import { MurError } from '../../base/errors.ts';
import type { PromptMessage, PromptPart } from '../../models/adapter.ts';
import {
  type Content,
  isFilePart,
  type PicturePart,
  picturesOf,
  textOf,
  textPart,
  textsOf,
} from '../../models/conversation.ts';
import { checkedPrompt } from '../decline/prompt.ts';
import { missingIn } from '../report/record.ts';
import type { Plan } from '../request/plan.ts';
import { joinUserMessages } from '../request/prompt.ts';
import type { Strategy, Turn, TurnState } from '../state.ts';
import { passagesFor, quoteOf } from './passages.ts';
import { recalledTurns } from './recall.ts';

export const weakModel: Strategy = {
  reportsBareNames: true,
  readsScans: true,
  maxRankedPages: 1,
  tellsFilesApart: false,
  documentText: (pages, question) => passagesFor(pages, question),
  withOcrText: async (state, turn) => (await import('./read-for-model.ts')).readForModel(state, turn),
  systemPrompt: ({ system }) => system?.own ?? '',
  // It would answer such a question later, still without the picture.
  remembers: ({ error, missing }) => !(error && missing),
  recalled: recalledTurns,
  messages: (plan) => joinUserMessages(namelessMessages(plan)),
  notices: ({ droppedPictures, fits }) => (droppedPictures ? [{ kind: 'earlier-dropped', kept: fits.size }] : []),
  answerWithoutModel,
  checked: checkedPrompt,
  review: async (reply, state, turn) => (await import('../decline/review.ts')).reviewAnswer(reply, state, turn),
  preface(state) {
    const missing = missingIn(state);
    return missing ? `${missing}\nThe model saw only the rest, and says:\n\n` : '';
  },
  describePrompt: (question) => `${question}\nDescribe the picture, and read out any text in it.`.trim(),
};

/** The model is not asked when all that it could go by is missing, now or since the conversation began. */
function answerWithoutModel(state: TurnState, { history, request }: Turn, plan: Plan): TurnState['answer'] {
  if (plan.fits.size > plan.oldPictures || state.gotFile || plan.current.flatMap(picturesOf).some(isFilePart))
    return undefined;
  const hasNothing = !plan.fits.size && !history.some(({ delivered }) => delivered);
  const missing = missingIn(state) ?? (hasNothing ? history.findLast((turn) => turn.missing)?.missing : undefined);
  if (missing && request.format) throw new MurError('image-withheld', missing);
  return missing ? { text: missing, missing } : undefined;
}

/** The pictures, the text of documents, then the user's words, and nothing else. */
function namelessMessages({ messages, fits }: Plan): PromptMessage[] {
  const images = (part: PicturePart): PromptPart[] => fits.get(part)?.images ?? [];
  const quote = (text = ''): PromptPart[] => (text ? [textPart(quoteOf(text))] : []);
  const fileText = (part: PicturePart): PromptPart[] =>
    fits.has(part) || part.contents ? quote(textsOf(part).join('\n\n')) : [];
  const foundText = (part: Content): PromptPart[] => (part.type === 'text' ? quote(part.excerpt) : []);
  const words = (part: Content): string[] => (part.type === 'text' ? [part.nameless ?? part.text].filter(Boolean) : []);
  return messages.flatMap((message, i): PromptMessage[] => {
    if (message.role === 'assistant') {
      const text = textOf(message.parts, '');
      return text ? [{ role: 'assistant', parts: [textPart(text)] }] : [];
    }
    const pictures = picturesOf(message).flatMap(images);
    // The pictures of a declined question join the next one.
    const isPictureAlone = picturesOf(message).length > 0 && messages[i + 1]?.role !== 'user';
    const text = message.parts.flatMap(words).join('\n') || (isPictureAlone ? 'Describe the picture.' : '');
    // Pictures first: of 14 questions, the built-in model got 13 right this way round and 9 the other.
    const files = [...pictures, ...picturesOf(message).flatMap(fileText), ...message.parts.flatMap(foundText)];
    return text || files.length ? [{ role: 'user', parts: [...files, textPart(text)] }] : [];
  });
}
