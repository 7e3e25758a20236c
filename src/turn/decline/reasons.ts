// Why the built-in model's answer is not given, and mur's words in its place.

export type DeclineReason = 'unsure' | 'not-in-text' | 'sound' | 'action' | 'advice';

export const CANNOT_TELL = 'The built-in model cannot tell.';

const CAUSES: Record<DeclineReason, string> = {
  unsure: CANNOT_TELL,
  'not-in-text': 'The built-in model cannot tell: the number or code in its answer was not found in the text.',
  sound: 'The built-in model cannot tell, since it hears no sound.',
  action: 'The built-in model cannot do that, since it calls no tools.',
  advice: 'The built-in model cannot tell: it is too small to give advice, or to judge what is safe.',
};

export const FIND_A_STRONGER_ONE = '`mur setup` finds a stronger model.';

export function declineText(reason: DeclineReason): string {
  // No model gets the sound, so another one would not help.
  return reason === 'sound' ? CAUSES.sound : `${CAUSES[reason]} ${FIND_A_STRONGER_ONE}`;
}
