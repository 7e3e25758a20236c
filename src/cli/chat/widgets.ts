// The terminal library, and mur's looks for it. No other file imports it, since its exports change between versions.
import * as tui from '@earendil-works/pi-tui';
import { printable } from '../../base/text.ts';

export type { Editor, Loader, TUI } from '@earendil-works/pi-tui';
export { type Component, Container, isKeyRelease, matchesKey, Spacer } from '@earendil-works/pi-tui';

export type Style = (text: string) => string;

const PICTURE_CELLS = { maxWidthCells: 40, maxHeightCells: 12 };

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
  const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
  const made = new tui.Editor(on, { borderColor: dim, selectList }, { paddingX: 1 });
  const paths = new tui.CombinedAutocompleteProvider(commands, process.cwd());
  made.setAutocompleteProvider({
    applyCompletion: (...args) => paths.applyCompletion(...args),
    shouldTriggerFileCompletion: (...args) => paths.shouldTriggerFileCompletion(...args),
    async getSuggestions(...args) {
      const found = await paths.getSuggestions(...args);
      const items = found?.items.filter(({ value }) => printable(value) === value);
      return found && items?.length ? { ...found, items } : null;
    },
  });
  return made;
}

export function spinner(on: tui.TUI): tui.Loader {
  return new tui.Loader(on, cyan, dim, '');
}

export function line(text: string, style: Style = (plain) => plain): tui.Component {
  return new tui.Text(printable(text).split('\n').map(style).join('\n'), 1, 0);
}

export function markdown(text: string): tui.Component {
  return new tui.Markdown(printable(text), 1, 0, MARKDOWN);
}

export function canShowPictures(): boolean {
  return tui.getCapabilities().images !== null;
}

export function picture(png: Buffer): tui.Component {
  return new tui.Image(png.toString('base64'), 'image/png', { fallbackColor: dim }, PICTURE_CELLS);
}
