import { MurError } from '../../base/errors.ts';
import { useLanguages } from '../../engine/models/ocr/index.ts';
import { innerPath } from '../../files/inner-path.ts';
import { walk } from '../../files/walk.ts';
import { openPath } from '../../media/open-path.ts';
import { formatMoment } from '../../media/video/time-range.ts';
import { compact } from '../../search/match.ts';
import { describePassedOver } from '../../search/passed-over.ts';
import { search } from '../../search/search.ts';
import { EXIT, interruption } from '../exit.ts';
import { type PasswordFlags, passwordsOf } from '../passwords.ts';
import { showProgress } from '../report.ts';
import { print, printJson, setStatus, tell, tellAll } from '../terminal.ts';

interface FindOptions extends PasswordFlags {
  json?: boolean;
  lang?: string;
  meaning?: boolean;
  scenes?: boolean;
  limit?: number;
}

export async function find(
  query: string,
  paths: string[],
  { json, lang, meaning, scenes, limit, password }: FindOptions,
): Promise<void> {
  useLanguages(lang);
  if (!compact(query)) throw new MurError('usage', 'There is nothing to find.', 'Give a word or a number.');
  const passwords = await passwordsOf({ password });
  const signal = interruption();
  const walked = await walk(paths);
  const passedOver: string[] = [];
  const options = { open: openPath, passwords, signal, onProgress: showProgress };
  const results = meaning
    ? (await import('./find-meaning.ts')).findByMeaning(query, walked, { limit, scenes }, options)
    : search(query, walked, options);
  let found = 0;
  try {
    for await (const { name: file, hits, fault, isReadInPart, isPassedOver } of results) {
      if (isPassedOver) passedOver.push(file);
      for (const { inner, ...hit } of hits.slice(0, limit && limit - found)) {
        const path = inner ? innerPath(file, inner) : file;
        if (json) printJson({ file: path, ...hit });
        else print(`${path}:${hit.at === undefined ? hit.page : formatMoment(hit.at)}: ${hit.text}`);
        found++;
      }
      if (fault) tell(`✗ ${file} not searched${isReadInPart ? ' in full' : ''}: ${fault}`, 'red');
      if (found === limit) break;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  setStatus('');
  tellAll(describePassedOver(passedOver, walked.hidden));
  if (signal.aborted) tell('Stopped. The next search goes on from here.');
  else if (!found) tell('Nothing was found.');
  process.exitCode = found ? EXIT.done : EXIT.failed;
}
