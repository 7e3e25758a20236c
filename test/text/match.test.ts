// What a query finds in a line, and what it does not.
import { expect, test } from 'vitest';
import { hitsIn, indexForm } from '../../src/search/match.ts';

const finds = (query, text) =>
  indexForm(text).includes(indexForm(query)) &&
  hitsIn({ page: 1, lines: [{ text, box: { x: 0, y: 0, width: 1, height: 1 } }] }, query).length > 0;

test.for([
  ['부산 지점', ['부산', '부산'.normalize('NFD')], ['부사']],
  ['バス クラブ', ['バス', 'ﾊﾞｽ'], ['ハ', 'クラフ']],
  ['أحمد مُحَمَّد فاتـــورة ٢٠٢٤', ['احمد', 'محمد', 'فاتورة', '2024'], ['حامد']],
  ['שָׁלוֹם', ['שלום'], ['שלם']],
  ['мой ёж', ['мой еж'], ['мои']],
  ['Total 1,250.00', ['1,250', '1250', '1250.00', '1,250.00'], ['250', '250.00', '1', '00']],
  ['Summe 1.250,00 €', ['1.250', '1250'], ['250']],
  ['Somme 1 250,00 €', ['1 250', '1250'], ['250']],
  ['Host 192.168.100.200', ['192.168', '168.100'], ['192.16']],
  ['Monitor x 2 250.00', ['250.00', '250'], ['25']],
  ['Fee 250.00 of 75,000', ['250', '75000'], ['75', '25000']],
  ['On 12.03.2024 at 10.0.0.138, rooms 7,8,9', ['2024', '12.03', '138', '8'], ['24']],
  ['Rent $480¹, now $24⁹⁹ for 3½ m²', ['480', '24.99', 'm2'], ['4801', '2499', '31']],
])('in %s', ([text, hits, misses]) => {
  expect([...hits, ...misses].filter((query) => finds(query, text))).toEqual(hits);
});
