// Pictures that a text holds as data URLs.

/** Not `{200,}`, which overflows the stack on a photo of some megabytes. */
const WRAPPED_BASE64 = /[A-Za-z0-9+/\s]{200}[A-Za-z0-9+/\s]*/;
/** Words look like base64 too. So it ends with its last long run, or with a short line before padding or a quote. */
const BASE64_END = /(?<=[A-Za-z0-9+/]{32})(?:\s+[A-Za-z0-9+/]+(?=[="')]))?=*/;
const EMBEDDED_PICTURE = new RegExp(`(data:image/[\\w.+-]+;base64,)${WRAPPED_BASE64.source}${BASE64_END.source}`, 'g');

/** An SVG or a web page may hold a whole photo, which as text tells a model nothing. */
export function withoutPictures(text: string): string {
  return text.replace(EMBEDDED_PICTURE, '$1[left out]');
}
