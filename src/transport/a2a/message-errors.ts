// What both `send` and the agent say of a wrong message. Apart from message.ts, which `send` is quicker without.
import { MurError } from '../../base/errors.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../image/limits.ts';

export function malformed(cause: string): MurError {
  return new MurError('usage', cause, 'A message looks like {"role":"user","parts":[{"kind":"text","text":"…"}]}.');
}

export function checkPictureCount(pictures: number): void {
  if (pictures <= MAX_PICTURES_A_MESSAGE) return;
  const cause = `The message is over the limit of ${MAX_PICTURES_A_MESSAGE} pictures.`;
  throw new MurError('usage', cause, 'Send fewer at a time.');
}
