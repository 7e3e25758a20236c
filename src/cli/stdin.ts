import { MurError } from '../base/errors.ts';
import { decodeText } from '../base/text.ts';
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../image/limits.ts';
import { readStream } from '../media/read.ts';

export async function readStdinText(): Promise<string> {
  const error = new MurError(
    'usage',
    MESSAGE_TOO_LARGE,
    'Name a large file by its path instead, and let the agent read it.',
  );
  const text = decodeText(await readStream(process.stdin, { bytes: MAX_MESSAGE_BYTES, error }));
  if (text === undefined) {
    throw new MurError(
      'usage',
      'What is on stdin is not UTF-8 text.',
      'Save text as UTF-8. To send a picture, use --image FILE.',
    );
  }
  return text;
}
