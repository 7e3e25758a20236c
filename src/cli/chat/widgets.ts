// The terminal library, and mur's looks for it. No other file imports it, since its exports change between versions.
import * as tui from '@earendil-works/pi-tui';
import type { Token } from 'marked';
import { printable } from '../../base/text.ts';
import { tokensOf } from './markdown.ts';

export type { Editor, Loader, SelectItem, TUI } from '@earendil-works/pi-tui';
export { type Component, Container, isKeyRelease, matchesKey, Spacer } from '@earendil-works/pi-tui';

export type Style = (text: string) => string;

/** `edge` is in pixels. */
export const PICTURE_SIZES = {
  thumbnail: { edge: 640, maxWidthCells: 40, maxHeightCells: 12 },
  large: { edge: 1600, maxWidthCells: 100, maxHeightCells: 28 },
};

export type PictureSize = (typeof PICTURE_SIZES)['large'];

const styled =
  (on: number, off: number): Style =>
  (text) =>
    process.env.NO_COLOR ? text : `\x1b[${on}m${text}\x1b[${off}m`;
export const [bold, dim, red, green, yellow, cyan] = [
  styled(1, 22),
  styled(2, 22),
  styled(31, 39),
  styled(32, 39),
  styled(33, 39),
  styled(36, 39),
];

const LIST = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
const LIST_HEIGHT = 10;
const MARKED_PATH = /(?:^|\s)@("[^"]*|[^\s"]*)$/;

const MARKDOWN: tui.MarkdownTheme = {
  heading: bold,
  link: cyan,
  linkUrl: dim,
  code: yellow,
  codeBlock: yellow,
  codeBlockBorder: dim,
  quote: dim,
  quoteBorder: dim,
  hr: dim,
  listBullet: cyan,
  bold,
  italic: styled(3, 23),
  strikethrough: styled(9, 29),
  underline: styled(4, 24),
};

/** The library throws on a line that is wider than the screen, as a table's may be. */
class Surface extends tui.TUI {
  override render(width: number): string[] {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these start a picture
    const fits = (line: string): boolean => /\x1b(_G|\]1337;)/.test(line) || tui.visibleWidth(line) <= width;
    return super.render(width).map((line) => (fits(line) ? line : tui.truncateToWidth(line, width)));
  }
}

export function surface(): tui.TUI {
  // A link's words may differ from where it leads, so the address is always spelt out.
  tui.setCapabilities({ ...tui.getCapabilities(), hyperlinks: false });
  return new Surface(new tui.ProcessTerminal());
}

export function editor(on: tui.TUI, commands: tui.SlashCommand[]): tui.Editor {
  const made = new tui.Editor(on, { borderColor: dim, selectList: LIST }, { paddingX: 1 });
  const paths = new tui.CombinedAutocompleteProvider(commands, process.cwd());
  made.setAutocompleteProvider({
    applyCompletion: (...args) => paths.applyCompletion(...args),
    shouldTriggerFileCompletion: (...args) => paths.shouldTriggerFileCompletion(...args),
    async getSuggestions(lines, row, column, options) {
      const marked = MARKED_PATH.exec(lines[row]?.slice(0, column) ?? '')?.[1];
      const found = await (marked === undefined
        ? paths.getSuggestions(lines, row, column, options)
        : markedPaths(paths, marked, options.signal));
      const items = found?.items.filter(({ value }) => printable(value) === value);
      return found && items?.length ? { ...found, items } : null;
    },
  });
  return made;
}

/** The library completes after `@` only with the program fd, but completes a bare path by itself. */
async function markedPaths(
  paths: tui.AutocompleteProvider,
  typed: string,
  signal: AbortSignal,
): Promise<tui.AutocompleteSuggestions | null> {
  const found = await paths.getSuggestions([typed], 0, typed.length, { signal, force: true });
  const wantsHidden = /(^|["/])\.[^/]*$/.test(typed);
  const items = found?.items
    .filter(({ label }) => wantsHidden || !label.startsWith('.'))
    .map((item) => ({ ...item, value: `@${item.value}` }));
  return items ? { prefix: `@${typed}`, items } : null;
}

/** A list to choose from with the arrows and Enter. Esc chooses nothing. */
export function picker(items: tui.SelectItem[], onEnd: (value?: string) => void): tui.Component {
  const shown = items.map((item) => ({ ...item, label: inOneLine(item.label) }));
  const list = new tui.SelectList(shown, LIST_HEIGHT, LIST, { minPrimaryColumnWidth: 20, maxPrimaryColumnWidth: 48 });
  list.onSelect = ({ value }) => onEnd(value);
  list.onCancel = onEnd;
  return list;
}

/** A field that shows a dot for each letter, and is in no history. Esc and Ctrl+C give nothing. */
export function passwordField(onEnd: (password?: string) => void): tui.Component {
  const input = new tui.Input();
  input.onSubmit = onEnd;
  input.onEscape = onEnd;
  return {
    handleInput: (keys) => input.handleInput(keys),
    invalidate: () => {},
    render: () => [` > ${'•'.repeat([...input.getValue()].length)}`],
  };
}

export function indented(component: tui.Component): tui.Component {
  return {
    invalidate: () => component.invalidate(),
    render: (width) => component.render(width - 2).map((text) => `  ${text}`),
  };
}

export function spinner(on: tui.TUI): tui.Loader {
  return new tui.Loader(on, cyan, dim, '');
}

export function line(text: string, style: Style = (plain) => plain): tui.Component {
  return new tui.Text(printable(text).split('\n').map(style).join('\n'), 1, 0);
}

/** Cut off at the screen's edge. */
export function shortLine(text: string, style: Style): tui.Component {
  return new tui.TruncatedText(style(inOneLine(text)), 1, 0);
}

function inOneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ');
}

/** The library's own parser swallows text such as `[Total]: 45.00`, and cannot be replaced. Its drawing is private. */
interface TokenPainter {
  renderToken(token: Token, width: number, nextType?: string): string[];
}

export function markdown(text: string): tui.Component {
  const painter = new tui.Markdown('', 0, 0, MARKDOWN) as unknown as TokenPainter;
  let drawn: { width: number; lines: string[] } | undefined;
  const draw = (width: number): string[] => {
    const inner = Math.max(1, width - 2);
    const blocks = tokensOf(text).flatMap((token, i, all) => painter.renderToken(token, inner, all[i + 1]?.type));
    return blocks.flatMap((block) => tui.wrapTextWithAnsi(block, inner)).map((wrapped) => ` ${wrapped}`);
  };
  return {
    invalidate: () => {},
    render(width) {
      if (drawn?.width !== width) drawn = { width, lines: draw(width) };
      return drawn.lines;
    },
  };
}

export function canShowPictures(): boolean {
  return tui.getCapabilities().images !== null;
}

export function picture(png: Buffer, size: PictureSize): tui.Component {
  return new tui.Image(png.toString('base64'), 'image/png', { fallbackColor: dim }, size);
}
