// Judges a masked screenshot by what can still be read of it, and by which of its pixels have changed.
import sharp from 'sharp';

/** This many characters of a secret in a row give it away. */
const RUN = 6;
/** A word is covered when more than this share of its ink has changed. */
const COVERED = 0.25;

/** As OCR might confuse them, so that a misread secret counts as read. */
const folded = (text) =>
  text
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replace(/[il]/g, '1')
    .replaceAll('o', '0');

/** A lone bracket or comma is no word. */
export const isOtherWord = ({ isSecret, text }) => !isSecret && folded(text) !== '';

/** The secrets of which some run is in one of the `texts`, and in none of the other words. */
export function readable(pieces, texts) {
  const others = folded(pieces.map(({ isSecret, text }) => (isSecret ? '' : text)).join(''));
  const read = folded(texts.join(''));
  return pieces.filter(({ isSecret, text }) => {
    const signs = folded(text);
    const runs = Array.from({ length: Math.max(1, signs.length - RUN + 1) }, (_, i) => signs.slice(i, i + RUN));
    return isSecret && runs.some((run) => read.includes(run) && !others.includes(run));
  });
}

/** The other words that are covered, and the secrets of which more than a stray pixel of ink is left. */
export async function byPixels(pieces, original, masked) {
  const grey = (png) => sharp(png).removeAlpha().greyscale().raw().toBuffer({ resolveWithObject: true });
  const [{ data: before, info }, { data: after }] = await Promise.all([grey(original), grey(masked)]);
  const [paper] = before;
  const changedShare = ({ boxes }) => {
    let [ink, changed] = [0, 0];
    for (const { x, y, width, height } of boxes) {
      for (let row = Math.ceil(y); row < Math.floor(y + height); row++) {
        for (let at = row * info.width + Math.ceil(x); at < row * info.width + Math.floor(x + width); at++) {
          if (Math.abs(before[at] - paper) < 60) continue;
          // A mask may have the colour of the ink, but it is flat, and ink is not.
          const isFlat = after[at] === after[at - 1] && after[at] === after[at + 1] && after[at] === after[at + 4];
          ink++;
          if (after[at] !== before[at] || (isFlat && before[at] !== before[at + 4])) changed++;
        }
      }
    }
    return changed / (ink || 1);
  };
  return {
    covered: pieces.filter((piece) => isOtherWord(piece) && changedShare(piece) > COVERED),
    showing: pieces.filter((piece) => piece.isSecret && changedShare(piece) < 0.99),
  };
}
