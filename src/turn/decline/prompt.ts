// What the built-in model is asked, when its answer may be declined.
import type { Prompt } from '../../models/adapter.ts';
import { imageRefsIn, textPart } from '../../models/conversation.ts';
import { lastWithPictures } from '../input/history.ts';
import { typedWords } from '../input/nameless.ts';
import type { Turn, TurnState } from '../state.ts';
import { type Intent, intentOf } from './intent.ts';

export function intentOfTurn(state: TurnState, turn: Turn): Intent {
  if (turn.request.isDescription) return 'open';
  return intentOf(typedWords(state, turn.request), { isVideo: isAboutVideo(state, turn) });
}

export function isAboutVideo(state: TurnState, turn: Turn): boolean {
  return imageRefsIn(lastWithPictures(state, turn)).some(({ keyFrames }) => keyFrames);
}

export function checkedPrompt(prompt: Prompt, state: TurnState, turn: Turn): Prompt {
  if (turn.request.format || intentOfTurn(state, turn) === 'open') return prompt;
  const checked = { ...prompt, question: typedWords(state, turn.request) };
  const { secondLook } = state;
  const last = prompt.messages.at(-1);
  if (!secondLook || last?.role !== 'user') return checked;

  const read = secondLook.text ? [textPart(`Text in the picture:\n${secondLook.text}\n`)] : [];
  const messages = prompt.messages.with(-1, { ...last, parts: last.parts.toSpliced(-1, 0, ...read) });
  return { ...checked, messages, detail: 'high' };
}
