// The exact forms of vendors' keys, from secretlint's rules.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from './secret.ts';

/**
 * As much of secretlint's interface as its scanners use. Its own runner is not used, since it keeps a timing of
 * every call for good.
 */
interface Scanner {
  meta: { id: string };
  create(
    context: { report(finding: { range: [number, number] }): void; createTranslator(): () => void },
    options: object,
  ): { file?(source: { content: string; ext: string; filePath: string }): void };
}

/**
 * The first three report a whole block or address, of which our own rules cover only the secret. With the last, a
 * comment in the text could switch masking off.
 */
const LEFT_OUT = /privatekey|basicauth|database-connection-string|filter-comments/;

const SCANNERS = (rules as unknown as Scanner[]).filter(({ meta }) => !LEFT_OUT.test(meta.id));

/** No key is shorter, and most cells of a table need not be scanned. */
const LONG_WORD = /\S{16}/;

export function vendorKeys(content: string): Secret[] {
  if (!LONG_WORD.test(content)) return [];
  const found: Secret[] = [];
  const report = ({ range: [from, end] }: { range: [number, number] }): void => {
    const name = /^["']?\w+["']?\s*[:=]\s*(?!\/\/)/.exec(content.slice(from, end))?.[0] ?? '';
    found.push({ kind: 'key', start: from + name.length, end });
  };
  for (const scanner of SCANNERS) {
    scanner.create({ report, createTranslator: () => () => {} }, {}).file?.({ content, ext: '', filePath: '' });
  }
  return found;
}
