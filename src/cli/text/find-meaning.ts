// `mur find --meaning`: the places that best fit a question.
import type { Walk } from '../../files/walk.ts';
import { bestPassage, Collection, type CollectionOptions, NOT_SEARCHED } from '../../search/collection.ts';
import type { Hit } from '../../search/match.ts';
import { wordsAloneText } from '../../search/meaning.ts';
import type { Searched, SearchOptions } from '../../search/types.ts';
import { noticeText } from '../../turn/report/notice.ts';
import { showProgress } from '../report.ts';
import { tell } from '../terminal.ts';

const USUAL_LIMIT = 10;

export async function* findByMeaning(
  query: string,
  walked: Walk,
  { limit = USUAL_LIMIT, scenes }: { limit?: number; scenes?: boolean },
  options: SearchOptions,
): AsyncGenerator<Searched & { name: string }> {
  const describe = scenes ? await describer(options.signal) : undefined;
  const collection = await Collection.open(query, walked, { ...options, describe });
  const { pages, whyNoMeaning } = await collection.rank(limit, { takesWeakMatches: true });
  if (whyNoMeaning) tell(wordsAloneText(whyNoMeaning));
  for (const { file: name, reason } of collection.skipped) {
    yield { name, hits: [], ...(reason === NOT_SEARCHED ? { isPassedOver: true } : { fault: reason }) };
  }
  for (const found of pages) {
    const { file, page, at, score } = found;
    const hit: Hit & { score: number } = { page, at, ...bestPassage(found, query).line, score };
    yield { name: file, hits: [hit] };
  }
}

async function describer(signal: AbortSignal): Promise<CollectionOptions['describe']> {
  const { describeScene } = await import('../../look/scenes.ts');
  return (file) =>
    describeScene(file, signal, (event) => {
      if (event.type === 'notice') tell(noticeText(event.notice));
      if (event.type === 'progress') showProgress(event);
    });
}
