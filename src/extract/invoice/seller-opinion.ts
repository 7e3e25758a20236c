// Sets the name that the model read in a letterhead against those that the rules found.
import { distance } from 'fastest-levenshtein';
import { uncertaintyOf } from '../document.ts';
import type { Doubt } from '../doubt.ts';
import { wordsOf } from '../labels.ts';
import type { Candidate, Opinion, Proposal, Settled } from '../proposal.ts';
import { keyOf, withoutLegalForm } from './legal-forms.ts';
import { firstOwnWord } from './letterhead.ts';

/** The model's confidence from which it clears a doubt, and from which its name takes the place of the rules'. */
const LEAST_CONFIDENCE = { toConfirm: 0.6, toOverrule: 0.75 };
/** The model is as sure of a waiter or a dish, which the rules give lower odds than these. */
const LEAST_ODDS = 0.1;
/** Two readings that differ in no more letters are of one name. */
const MISREAD_LETTERS = 2;

export function settleSeller({ candidates, doubt }: Proposal, best: Candidate, opinion?: Opinion): Settled {
  const { value: answer, confidence = 1 } = opinion ?? {};
  const [said, name] = [typeof answer === 'string' ? answer.replace(/(?<!\.\p{L})\.$/u, '') : '', String(best.value)];
  if (!doubt || !firstOwnWord(said) || confidence < LEAST_CONFIDENCE.toConfirm) return { value: name, doubt };

  const [key, ownKey] = [keyOf(said), keyOf(name)];
  const printed = candidates.find(({ value }) => keyOf(String(value)) === key);
  const likely = printed && printed.odds >= LEAST_ODDS ? printed : undefined;
  const isRespelled = ownKey.length > 2 * MISREAD_LETTERS && distance(key, ownKey) <= MISREAD_LETTERS;
  // Words after a name are its trade or its branch. One before it is a part of the name that one reader lost.
  const isSame =
    (holdsWords(name, said) || holdsWords(said, name)) && (likely || firstOwnWord(said) === firstOwnWord(name));
  if (isSame || key === ownKey) return { value: likely?.value ?? name };
  if (confidence < LEAST_CONFIDENCE.toOverrule) return { value: name, doubt };
  if (printed && isRespelled) return { value: printed.value };

  const disputed: Doubt = { kind: 'disputed', said, text: name };
  if (likely) return { value: likely.value, doubt: disputed };
  // Of two spellings, that of the surer reader. A file's own text is certain.
  const isMisread = isRespelled && confidence > 1 - uncertaintyOf(best.place);
  return isMisread ? { value: said, doubt: disputed } : { value: name, doubt };
}

/** By whole words, since "The Bird" does not confirm "He Bird". */
function holdsWords(longer: string, shorter: string): boolean {
  const spaced = (name: string): string => ` ${wordsOf(withoutLegalForm(name))} `;
  return spaced(longer).includes(spaced(shorter));
}
