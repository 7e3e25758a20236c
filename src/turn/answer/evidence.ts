// Adds to an answer where each of its values is printed.
import { installedOcr } from '../../engine/models/ocr/index.ts';
import { checkAnswer } from '../../extract/decide.ts';
import { type DocumentPage, documentOf } from '../../extract/document.ts';
import type { Evidence } from '../../extract/result.ts';
import { readPictureText } from '../input/picture-text.ts';
import { type Turn, type TurnState, withNotices } from '../state.ts';
import type { AnswerFormat } from './answer-format.ts';

/** A value such as 1 is on every page of a long document. This many are enough to find it. */
const PAGES_A_VALUE = 20;

export async function withEvidence(state: TurnState, turn: Turn, { schema }: AnswerFormat): Promise<TurnState> {
  const { answer } = state;
  if (!answer) return state;

  const check = async (depth?: 'all'): Promise<{ state: TurnState; evidence: Evidence }> => {
    const pagesWith = new Map<string, number>();
    const matters = (page: DocumentPage): boolean => {
      const onPage = Object.entries(checkAnswer(answer.data, schema, [documentOf([page])])).filter(
        ([, { box }]) => box,
      );
      for (const [pointer] of onPage) pagesWith.set(pointer, (pagesWith.get(pointer) ?? 0) + 1);
      return onPage.some(([pointer]) => (pagesWith.get(pointer) ?? 0) <= PAGES_A_VALUE);
    };
    const { documents, codes, notices } = await readPictureText(state, turn, { depth, matters });
    const evidence = checkAnswer(answer.data, schema, documents);
    for (const [pointer, inCode] of Object.entries(checkAnswer(answer.data, schema, codes))) {
      if (inCode.box && !evidence[pointer]?.box) evidence[pointer] = inCode;
    }
    return { state: withNotices(state, notices), evidence };
  };
  const first = await check();
  // A name may be printed in a logo alone. That is worth reading, though not a download.
  const isMissing = Object.values(first.evidence).some(({ status }) => status === 'not-found');
  const { state: checked, evidence } = isMissing && installedOcr() ? await check('all') : first;
  return { ...checked, answer: { ...answer, evidence } };
}
