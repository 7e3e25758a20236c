// The pictures of a reply, where they are named and not drawn.

import { existsSync } from 'node:fs';
import type { AgentFolder } from '../agent/folder.ts';
import { formatSize } from '../image/geometry.ts';
import { legendOf, type Output } from '../media/output.ts';

export function outputLines(output: Output): string[] {
  const { name, path, note } = output;
  const head = `Picture ${name.replace(/\s/g, ' ')} ${formatSize(output)}${path ? `: ${path}` : ''}`;
  return [head, ...[...legendOf(output), ...(note ? [note] : [])].map((line) => `  ${line}`)];
}

/** Unless it was saved, with the agent's own copy. There is none of a file with a password. */
export function withStoredPath(output: Output, folder: AgentFolder): Output {
  const stored = folder.picture(output.sha256);
  return output.path || !existsSync(stored) ? output : { ...output, path: stored };
}
