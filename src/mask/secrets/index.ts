import { cards, ibans } from './accounts.ts';
import { secretColumns } from './columns.ts';
import { emails, phones } from './contacts.ts';
import { prefixedKeys, privateKeys, randomKeys } from './keys.ts';
import { labelledKeys, passwords } from './labelled.ts';
import type { Rule, Secret } from './secret.ts';
import { vendorKeys } from './vendors.ts';

/** Of two rules that find a secret at the same place, the earlier names its kind. */
const RULES: Rule[] = [
  privateKeys,
  passwords,
  secretColumns,
  vendorKeys,
  prefixedKeys,
  labelledKeys,
  randomKeys,
  ibans,
  cards,
  emails,
  phones,
];

/** In order. Those that overlap are joined. */
export function secretsIn(text: string, moreRules: Rule[] = []): Secret[] {
  const found = [...RULES, ...moreRules].flatMap((rule) => [...rule(text)]).sort((a, b) => a.start - b.start);
  const secrets: Secret[] = [];
  for (const secret of found) {
    const last = secrets.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else secrets.push(secret);
  }
  return secrets;
}
