// Pictures that a text holds as base64.

/** Not `{200,}`, which overflows the stack on a photo of some megabytes. */
const WRAPPED_BASE64 = /[A-Za-z0-9+/\s]{200}[A-Za-z0-9+/\s]*/;
/** Words look like base64 too. So it ends with its last long run, or with a short line before padding or a quote. */
const BASE64_END = /(?<=[A-Za-z0-9+/]{32})(?:\s+[A-Za-z0-9+/]+(?=[="')]))?=*/;
const EMBEDDED_PICTURE = new RegExp(`(data:image/[\\w.+-]+;base64,)${WRAPPED_BASE64.source}${BASE64_END.source}`, 'g');

/** An SVG or a web page may hold a whole photo, which as text tells a model nothing. */
export function withoutPictures(text: string): string {
  return text.replace(EMBEDDED_PICTURE, '$1[left out]');
}

/** A data URL's prefix, or the way that one of our formats starts in base64. */
const PASTE_START =
  /(data:image\/[\w.+-]+;base64,|(?<![\w+/])(?=iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|Qk[0-3]|SUkq|TU0A|AAA[AB]|JVBERi|PHN2Zy|PD94bW))/;
const DIGIT = '[A-Za-z0-9+/]';
/** `base64` wraps at 76 characters, and `openssl` at 64. */
const WRAP = `(?<=(?<!${DIGIT})(?:${DIGIT}{76}|${DIGIT}{64}))\\r?\\n${DIGIT}`;
/** Lazy, since a group repeated for each line of a photo overflows the stack. */
const PASTED_PICTURE = new RegExp(
  `${PASTE_START.source}(${DIGIT}[A-Za-z0-9+/\\r\\n]*?(?<=${DIGIT})(?!${DIGIT}|${WRAP})=*)`,
  'g',
);
/** Anything shorter is a sample that the text talks about. */
const MIN_PASTED_LENGTH = { inUrl: 64, bare: 200 };

/** The text, with what `replace` gives in the place of each picture. `holdsPicture` judges base64 outside a data URL. */
export function replacePictures(
  text: string,
  holdsPicture: (base64: string) => boolean,
  replace: (base64: string) => string,
): string {
  return text.replace(PASTED_PICTURE, (whole, prefix: string, base64: string) => {
    if (base64.length < MIN_PASTED_LENGTH[prefix ? 'inUrl' : 'bare']) return whole;
    return prefix || holdsPicture(base64) ? replace(base64) : whole;
  });
}
