// Finds the numbers and codes of an answer that a text does not have.
import { numbersIn } from '../../extract/numbers.ts';
import { folded } from '../../text/folded.ts';
import { withDigits } from './number-words.ts';

const LIST_MARKER = /^\s*\d{1,2}[.)]\s/gm;
/** A run with a digit in it, such as `1,250.00`, `3:45` or `HB-20931`. */
const FIGURE = /[\p{L}\d]+(?:[-.,:/'’][\p{L}\d]+)*/gu;
/** A figure may have a unit or an ending that the text spells otherwise: `3pm`, `21st`, `4km`. */
const NUMBER = /^([\d.,'’]*\d)(?:-?\p{Ll}+)?$/u;
/** OCR and the model mistake these for one another. */
const LOOK_ALIKES = ['o0', 'il1'];

export function figuresIn(answer: string): string[] {
  const runs = answer.replace(LIST_MARKER, '').match(FIGURE) ?? [];
  return [...new Set(runs.filter((run) => /\d/.test(run)))];
}

/** Numbers compare by value, so `8.05` is in `8,05 €` and `4` is not in `4.25`. Codes compare by their characters. */
export function notIn(text: string, figures: string[]): string[] {
  if (!figures.length) return [];
  const lines = withDigits(text).split('\n');
  const values = new Set(lines.flatMap((line) => numbersIn(line, { fromPixels: true }).flatMap((it) => it.readings)));
  const plain = folded(text);
  return figures.filter((figure) => {
    const [, number] = NUMBER.exec(figure) ?? [];
    const readings = number ? (numbersIn(number)[0]?.readings ?? []) : [];
    return readings.length ? !readings.some((reading) => values.has(reading)) : !patternOf(figure).test(plain);
  });
}

/** Spaces and punctuation may differ, but a code must not be a part of a longer run of digits. */
function patternOf(code: string): RegExp {
  const characters = folded(code).match(/[\p{L}\d]/gu) ?? [];
  const classes = characters.map((it) => `[${LOOK_ALIKES.find((group) => group.includes(it)) ?? it}]`);
  return new RegExp(`(?<!\\d)${classes.join('[^\\p{L}\\d]{0,3}')}(?!\\d)`, 'u');
}
