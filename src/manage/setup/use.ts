// Makes a model the default, once it has proved that it sees.
import { checkSight, type Finding, TOOL_RESULT, USER_TURN } from '../../look/sight-check.ts';
import { addressOf } from '../../models/capabilities/providers.ts';
import type { Entry } from '../../models/config/entry.ts';
import { BUILTIN, Registry, saveEntry } from '../../models/config/registry.ts';
import { Model } from '../../models/model.ts';
import { setDefaultModel } from '../models.ts';
import type { Candidate } from './candidate.ts';

export interface Chosen {
  ok: true;
  /** The model's key in models.yaml. An entry that already names it at this server is used as it is. */
  key: string;
  isNew: boolean;
  /** The running agents that follow the default. */
  toRestart: string[];
  /** Absent for the built-in model, which is chosen without being downloaded. */
  proof?: { userTurn: Finding; toolResult: Finding };
  /** Set where the model missed a tool's picture, and the entry got this `vision.tool_images` for it. */
  toolImages?: 'relay' | 'text';
}

/** Nothing was changed. */
export interface Rejected {
  ok: false;
  verdict: 'blind' | 'unavailable';
  /** One line: what it answered, or why it could not be asked. */
  detail: string;
}

/** Shows the model a random code, as `model check` does. Only if it reads that is anything written. */
export async function useModel(
  candidate: Candidate,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Chosen | Rejected> {
  if (candidate.provider === 'embedded')
    return { ok: true, key: BUILTIN, isNew: false, ...(await setDefaultModel(BUILTIN)) };
  const registry = new Registry();
  const known = [...registry.entries].find(([, entry]) => describes(entry, candidate))?.[0];
  const key = known ?? freeKey(candidate.model, registry);
  const { provider, model, baseUrl } = candidate;
  const entry: Entry = known ? registry.choose(known).entry : { provider, model, base_url: baseUrl };
  const open = (tried: Entry): Promise<Model> => new Model({ key, entry: tried }).unlock();

  const subject = await open(entry);
  const userTurn = await checkSight(subject, USER_TURN, signal);
  signal?.throwIfAborted();
  // The remedy names settings of an entry, and there is none yet.
  if (userTurn.verdict !== 'sees') return { ok: false, verdict: userTurn.verdict, detail: userTurn.detail };

  let toolResult = await checkSight(subject, TOOL_RESULT, signal);
  let toolImages: Chosen['toolImages'];
  const mended = (): Entry => ({ ...entry, vision: { ...entry.vision, tool_images: toolImages } });
  if (toolResult.verdict === 'blind' && subject.capabilities.traits.toolImages === 'native') {
    toolImages = 'relay';
    toolResult = await checkSight(await open(mended()), TOOL_RESULT, signal);
  }
  if (toolResult.verdict === 'blind') toolImages = 'text';
  signal?.throwIfAborted();

  if (toolImages) await saveEntry(key, known ? { provider, model, vision: mended().vision } : mended());
  else if (!known) await saveEntry(key, entry);
  return { ok: true, key, isNew: !known, proof: { userTurn, toolResult }, toolImages, ...(await setDefaultModel(key)) };
}

function describes(entry: Entry, { provider, model, baseUrl }: Candidate): boolean {
  if (entry.provider !== provider || entry.model !== model) return false;
  try {
    return addressOf(entry).baseUrl === addressOf({ provider, base_url: baseUrl }).baseUrl;
  } catch {
    // The entry follows a variable that holds no address.
    return false;
  }
}

/** The model's name without its publisher or folder, such as `gemma-3-4b`. */
function freeKey(model: string, { entries }: Registry): string {
  const name = model.replace(/^.*[/\\]|:latest$|\.gguf$/gi, '').replace(/[^\w.:-]+/g, '-');
  const stem = name.replace(/^[^a-z\d]+/i, '') || 'model';
  let key = stem;
  for (let n = 2; entries.has(key); n++) key = `${stem}-${n}`;
  return key;
}
