// What setup found, in words.
import { count, formatBytes } from '../../base/format.ts';
import { type Candidate, type Found, type PullOffer, type Skipped, vendorOf } from '../../manage/setup.ts';
import { BUILTIN } from '../../models/config/registry.ts';
import { faultText } from '../model/fault.ts';

const MAX_NAMED = 5;

/** The model's name, where it runs, and what matters in choosing it. */
export function candidateRow(candidate: Candidate): string[] {
  if (candidate.provider === 'embedded') return [BUILTIN, 'mur on this machine', 'small: reads print and names things'];
  const { model, vision, tools } = candidate;
  const notes = [vision && 'sees', tools && 'calls tools', privacyNote(candidate)].filter(Boolean);
  return [model, placeOf(candidate), notes.join(', ') || 'does not say whether it sees'];
}

export function pullRow({ model, bytes, server }: PullOffer): string[] {
  const place = server.local ? 'Ollama on this machine' : `Ollama at ${server.host}`;
  const note = server.local ? '' : ', pictures leave this machine';
  return [model, place, `recommended: downloads about ${formatBytes(bytes)}${note}`];
}

function placeOf({ provider, runner, host, local, isRelayed, keyVariable }: Candidate): string {
  if (isRelayed) return "Ollama's cloud";
  if (local) return `${runner} on this machine`;
  const server = host ? `${runner ?? 'A server'} at ${host}` : vendorOf(provider);
  return keyVariable ? `${server}, with ${keyVariable}` : server;
}

export function privacyNote({ local, host, isRelayed, isOnLoopback }: Candidate): string | undefined {
  if (local) return undefined;
  return host && isOnLoopback && !isRelayed ? 'may pass pictures on' : 'pictures leave this machine';
}

export function skippedLine({ place, keyVariable, fault }: Skipped): string {
  if (fault.reason === 'setting') return `Left out ${place}: ${fault.message.replace('\n', ' ')}`;
  if (fault.reason !== 'unauthorized') return `Left out ${place}: ${faultText(fault)}.`;
  return keyVariable
    ? `Left out ${place}: it refused the key in ${keyVariable}.`
    : `Left out ${place}: it wants a key. Add it with \`mur model add\` and --secret.`;
}

/** Someone who has a model looks for it in the list, so its absence is explained. Vendors list too many for that. */
export function withoutVisionLines({ withoutVision }: Found): string[] {
  const names = withoutVision.flatMap(({ runner, model }) => (runner ? model : []));
  if (!names.length) return [];
  const rest = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return [`Left out, without vision: ${names.slice(0, MAX_NAMED).join(', ')}${rest}.`];
}

export function moreLines(hidden: number): string[] {
  return hidden ? [`${count(hidden, 'more model')} can be picked by name; \`mur setup --list\` shows all.`] : [];
}

export const HOW_TO_GET_ONE = [
  'No stronger model was found. For one on this machine, install Ollama (ollama.com) and run `mur setup` again.',
  'For a hosted one, first export ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY.',
];
