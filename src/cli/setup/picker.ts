// The numbered menu of models.
import { failureOf, MurError } from '../../base/errors.ts';
import { type Candidate, type Found, nameOf, shortlist } from '../../manage/setup.ts';
import { findByName } from '../../models/discovery/catalog.ts';
import { prompt } from '../prompt.ts';
import { complain, tableLines, tell, tellAll } from '../terminal.ts';
import { adopt, pullAndAdopt } from './adopt.ts';
import { candidateRow, moreLines, pullRow } from './words.ts';

interface Item {
  model: string;
  row: string[];
  /** On the menu. The others are picked by name. */
  isShown: boolean;
  local: boolean;
  isBuiltin: boolean;
  choose(): Promise<void>;
}

export type Picked = 'chosen' | 'quit' | 'failed';

export function hasOffers({ candidates, pullOffer }: Found): boolean {
  return Boolean(pullOffer) || candidates.some(({ provider }) => provider !== 'embedded');
}

/** Asks until a model has proved its sight, or the person gives up. With `orBuiltin`, Enter may pick the built-in one. */
export async function pick(found: Found, { orBuiltin = false } = {}): Promise<Picked> {
  const items = itemsOf(found);
  const failed = new Set<Item>();
  for (;;) {
    // Enter never sends pictures off the machine.
    const usual = items.find((item) => item.local && !failed.has(item) && (orBuiltin || !item.isBuiltin));
    const item = await ask(items, usual);
    if (!item) return failed.size ? 'failed' : 'quit';
    try {
      await item.choose();
      return 'chosen';
    } catch (error) {
      if (!(error instanceof MurError)) throw error;
      complain(failureOf(error));
      tell('');
      failed.add(item);
    }
  }
}

function itemsOf({ candidates, pullOffer }: Found): Item[] {
  const shown = new Set(shortlist(candidates));
  const itemOf = (candidate: Candidate): Item => ({
    model: nameOf(candidate),
    row: candidateRow(candidate),
    isShown: shown.has(candidate),
    local: candidate.local,
    isBuiltin: candidate.provider === 'embedded',
    choose: () => adopt(candidate),
  });
  const items = candidates.map(itemOf);
  if (!pullOffer) return items;
  const { model, server } = pullOffer;
  const choose = (): Promise<void> => pullAndAdopt(server, model);
  const pull = { model, row: pullRow(pullOffer), isShown: true, local: server.local, isBuiltin: false, choose };
  // After the models that are on this machine already.
  const place = items.findIndex(({ local, isBuiltin }) => !local || isBuiltin);
  return items.toSpliced(place, 0, pull);
}

async function ask(items: Item[], usual: Item | undefined): Promise<Item | undefined> {
  const menu = items.filter(({ isShown }) => isShown);
  tellAll(tableLines(menu.map(({ row: [name, ...rest] }, i) => [`${String(i + 1).padStart(3)}. ${name}`, ...rest])));
  tellAll(moreLines(items.length - menu.length));
  for (;;) {
    const typed = await prompt(
      `Which one? (1-${menu.length}, or q for none)${usual ? ` [${menu.indexOf(usual) + 1}]` : ''} `,
    );
    if (typed === undefined || /^(q|quit|n|no|none)$/i.test(typed)) return undefined;
    if (!typed) return usual;
    const item = /^\d+\.?$/.test(typed) ? menu[Number(typed) - 1] : findByName(items, typed);
    if (item) return item;
    tell(`Type a number from 1 to ${menu.length}, or a model's name.`);
  }
}
