// The lines below the editor: what goes with the next message, and who gets it.
import { basename } from 'node:path';
import { formatRanges } from '../../media/page-ranges.ts';
import type { Usage } from '../../models/adapter.ts';
import type { OutgoingFile } from '../../transport/client/file-parts.ts';
import * as ui from './widgets.ts';

const MAX_NAMED = 8;
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 }).format;

export function footerLines(agent: string, model: string, usage: Usage, files: OutgoingFile[]): ui.Component[] {
  const { input_tokens: input, output_tokens: output } = usage;
  const tokens = input + output ? [`${compact(input)} tokens in, ${compact(output)} out`] : [];
  return [
    ...(files.length ? [ui.line(`Attached: ${namesOf(files)}`, ui.cyan)] : []),
    ui.line([agent, model, ...tokens, '/help'].join(' · '), ui.dim),
  ];
}

export function namesOf(files: OutgoingFile[]): string {
  const names = files
    .slice(0, MAX_NAMED)
    .map(({ name, view }) => basename(name) + (view?.pages ? ` (p. ${formatRanges(view.pages)})` : ''));
  return [...names, ...(files.length > MAX_NAMED ? [`and ${files.length - MAX_NAMED} more`] : [])].join(', ');
}
