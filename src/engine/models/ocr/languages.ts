// The languages that the user names for text in a script that the OCR model lacks, and Tesseract's data for them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../../base/config.ts';
import { MurError } from '../../../base/errors.ts';
import type { Languages } from './protocol.ts';

/** Tesseract's names by ISO 639-1, for the languages that PP-OCR does not read. */
const NAMES = new Map(
  `am:amh ar:ara as:asm be:bel bg:bul bn:ben bo:bod dv:div dz:dzo el:ell fa:fas gu:guj he:heb hi:hin hy:hye iu:iku
   ka:kat kk:kaz km:khm kn:kan ko:kor ky:kir lo:lao mk:mkd ml:mal mn:mon mr:mar my:mya ne:nep or:ori pa:pan ps:pus
   ru:rus sa:san sd:snd si:sin sr:srp ta:tam te:tel tg:tgk th:tha ti:tir tt:tat ug:uig uk:ukr ur:urd vi:vie yi:yid`
    .split(/\s+/)
    .map((pair) => [pair.slice(0, 2), pair.slice(3)]),
);
const READ_ANYWAY = ['Latn', 'Hans', 'Hant', 'Jpan'];
/** Where Debian and Ubuntu, Fedora, Arch and Alpine, and Homebrew put the data. */
const FOLDERS = [
  '/usr/share/tesseract-ocr/5/tessdata',
  '/usr/share/tesseract-ocr/4.00/tessdata',
  '/usr/share/tesseract/tessdata',
  '/usr/share/tessdata',
  '/usr/local/share/tessdata',
  '/opt/homebrew/share/tessdata',
];

let ofCommand: string[] | undefined;

/** `--lang`, which takes the place of `reader.languages` for this process. Throws if one is unknown or has no data. */
export function useLanguages(list?: string): void {
  if (list === undefined) return;
  ofCommand = namesOf(list, 'usage');
  findLanguages();
}

/** The user's languages, by Tesseract's names for them. */
export function chosenLanguages(): string[] {
  return ofCommand ?? namesOf(String(readConfig().value.reader?.languages ?? ''), 'bad-config');
}

export function findLanguages(): Languages | undefined {
  const names = chosenLanguages();
  if (!names.length) return undefined;
  const folders = process.env.TESSDATA_PREFIX ? [process.env.TESSDATA_PREFIX, ...FOLDERS] : FOLDERS;
  const lackedBy = (folder: string): string[] =>
    names.filter((name) => !existsSync(join(folder, `${name}.traineddata`)));
  const folder = folders.find((it) => !lackedBy(it).length);
  if (folder) return { folder, names };
  const missing = folders.map(lackedBy).reduce((a, b) => (b.length < a.length ? b : a));
  const packages = missing.map((name) => `tesseract-ocr-${name.replaceAll('_', '-')}`).join(' ');
  throw new MurError(
    ofCommand ? 'usage' : 'bad-config',
    `Tesseract's data for ${missing.join(', ')} is not installed.`,
    `Run \`apt install ${packages}\` or \`brew install tesseract-lang\`, or set TESSDATA_PREFIX to a folder with the .traineddata files.`,
  );
}

function namesOf(list: string, code: 'usage' | 'bad-config'): string[] {
  const names = list
    .toLowerCase()
    .split(/[\s,+]+/)
    .filter(Boolean)
    .flatMap((given) => {
      if (/^[a-z]{3}(_[a-z]+)*$/.test(given)) return given === 'eng' ? [] : given;
      const language = /^([a-z]{2})(?:[-_]\w+)*$/.exec(given)?.[1];
      const name = language && NAMES.get(language);
      if (name) return name;
      if (language && READ_ANYWAY.includes(new Intl.Locale(language).maximize().script ?? '')) return [];
      const where = code === 'usage' ? '--lang' : 'reader.languages in config.yaml';
      throw new MurError(code, `${where} has "${given}", which is no language's code.`, 'Give codes such as ru,ko.');
    });
  return [...new Set(names)];
}
