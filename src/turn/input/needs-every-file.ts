// Tells a sum, a count or a list over many files from a question about one, which has a "total" too.

const PAPER = `(?:${`bill invoice receipt statement payslip order payment purchase expense cost charge transaction contract
  letter e?mail document file paper scan report vendor supplier shop customer`
  .split(/\s+/)
  .join('|')})`;

const ALWAYS = new RegExp(
  [
    String.raw`\b(?:altogether|in (?:all|total)|on average|add(?:s|ed)? up|sum up|totals|everything|spen[dt]|spending)\b`,
    String.raw`\b(?:how many times|how often (?:did|have)|(?:pay|paid|cost)\b.*\b(?:the (?:most|least)|so far))\b`,
    String.raw`\b(?:total|how much)\b.*\b(?:(?:last|this) (?:year|month)|in (?:19|20)\d\d)\b`,
    String.raw`\b(?:every|each) (?:\w+ )?${PAPER}\b|^\W*(?:please )?(?:list|count)\b|\ba list of\b`,
  ].join('|'),
  'i',
);
const QUANTITY = /\b(?:sum|total|average|how (?:many|much)|all|most|least|(?:high|low|larg|bigg|small|cheap)est)\b/i;
const SEVERAL = new RegExp(String.raw`\b(?:${PAPER}s|which ${PAPER})\b`, 'i');

export function needsEveryFile(question: string): boolean {
  return ALWAYS.test(question) || (QUANTITY.test(question) && SEVERAL.test(question));
}
