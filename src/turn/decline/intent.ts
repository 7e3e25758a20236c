// What kind of request a question is. The built-in model understands only English, and so do these patterns.

/**
 * `open`: any true account will do, so there is no one answer to be sure of. `count` and `fact` have one answer.
 * The others ask for what the model was not given or cannot do, however sure it sounds.
 */
export type Intent = 'open' | 'count' | 'fact' | 'sound' | 'action' | 'advice';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const POLITE = /\b(?:please|kindly|briefly|just|(?:can|could|would|will) you|i(?: would|'d) like you to)\b/gi;
const CLAUSE_BREAK = /[.?!;:\n]+(?:\s|$)|,?\s+(?:and then|then|and)\s+/i;

const MEDIUM =
  '(?:picture|image|photo(?:graph)?|screenshot|scene|video|clip|recording|document|page|file|scan|chart|diagram|receipt|invoice|letter)s?';
const SUBJECT = `(?:it|this|that|these|them|here|there|picture \\d+|(?:the|this|that|these|my) ${MEDIUM})`;
const OPEN = anyOf(
  String.raw`^(?:describe|caption|summari[sz]e|transcribe)\b`,
  String.raw`^(?:write|give|tell|make|suggest)(?: me)? (?:an?|some) (?:\w+ ){0,2}(?:description|caption|summary|alt text|title|poem|story|joke)\b`,
  `^(?:read(?: out)?|look at|open|view|explain|tell me about) (?:${SUBJECT}|(?:all |any )?(?:the )?text)(?: (?:in|of) ${SUBJECT})?$`,
  `^(?:tell me )?what(?:'s| is| are) (?:shown |happening |going on |visible )?(?:in|on) ${SUBJECT}$`,
  `^(?:tell me )?what (?:happens|(?:(?:do|can) )?you see|is happening|is going on)(?: (?:in |on )?${SUBJECT})?$`,
  `^what (?:does|do) ${SUBJECT} (?:show|depict)$|^what(?:'s| is| are) ${SUBJECT} about$`,
  '^(?:hi|hello|hey|thanks|thank you|ok(?:ay)?|good (?:morning|afternoon|evening))(?: there)?$',
);
/** These only say how to answer. */
const MANNER = /^(?:answer|reply|respond|be|keep it|use|in (?:detail|\w+ (?:words?|sentences?)))\b/i;

const SPEAKER =
  '(?:he|she|they|man|woman|men|women|person|people|boy|girl|child|someone|anyone|speaker|presenter|host)';
const SOUND = anyOf(
  String.raw`\b(?:narrat\w+|voice(?:s|-?over)?|audio|soundtrack|hear|heard|audible|spoken|aloud|accent|lyrics)\b`,
  String.raw`\b(?:what|which|any|the|a) (?:\w+ )?(?:sounds?|noises?|music|song|tune)\b(?! like)`,
  String.raw`\b${SPEAKER} (?:\w+ )?(?:say|says|said|saying|sing\w*|shout\w*|mention\w*|talk(?:s|ing)? about)\b`,
  String.raw`\bwhat(?:'s| is| was) (?:being )?said\b|\bhow loud\b`,
);
const ACTION = anyOf(
  String.raw`^(?:save|store|export|delete|remove|rename|move|send|e-?mail|forward|upload|download|print|crop|resize|rotate|blur|edit|run|execute|install|remind|schedule|book|order|buy|pay|call|post|share)\s+(?:it|this|that|these|them|the|an?|my|me|all|to|as)\b`,
  String.raw`^(?:write|put|copy|add|append|convert|turn)\b.*\b(?:to|into|in|as) (?:an? |the |my )?(?:\w+ )?(?:file|folder|disk|clipboard|calendar|spreadsheet|pdf|\S+\.[a-z]{2,4})\b`,
  String.raw`^(?:create|make|generate|draw) (?:me )?an? (?:new )?(?:file|folder|copy|backup|${MEDIUM})\b`,
  String.raw`^(?:search|look up|google|browse)\b.*\b(?:web|internet|online)\b`,
);
const VERDICTS =
  '(?:(?:un)?safe|dangerous|risky|harmful|poisonous|toxic|venomous|edible|(?:un)?healthy|(?:il)?legal|serious|infected|cancer(?:ous)?|genuine|fake|a scam|trustworthy|wise|worth it|a good (?:idea|deal|buy))';
const ADVICE = anyOf(
  String.raw`^(?:is|are|was|would|will|does|do|could|might|how)\b.*(?<!\b(?:the|a) )\b${VERDICTS}\b`,
  String.raw`\b(?:whether|if)\b.*\b(?:is|are|it's) ${VERDICTS}\b|\bit (?:ok(?:ay)?|all ?right|fine) to\b`,
  String.raw`^(?:should|shall|must|ought) (?:i|we)\b|\b(?:what|how) (?:should|can|do) (?:i|we) (?:do|fix|treat|repair)\b`,
  String.raw`\b(?:can|may) (?:i|we|my \w+) (?:still |safely )?(?:drive|eat|drink|take|touch|swim|trust|ignore)\b`,
  String.raw`\b(?:do|would|what) you (?:recommend|advise|suggest)\b|\bdo i need (?:an? |to see )|\bdiagnos\w+|\bwhat(?:'s| is) wrong with (?:me|my)\b`,
);
const COUNT = /\bhow many\b|^count\b|\b(?:the|total) number of\b/i;

export function intentOf(question: string): Intent {
  const clauses = clausesOf(question);
  const has = (pattern: RegExp): boolean => clauses.some((clause) => pattern.test(clause));
  if (has(ACTION)) return 'action';
  if (has(ADVICE)) return 'advice';
  if (has(SOUND)) return 'sound';
  if (clauses.every((clause) => OPEN.test(clause) || MANNER.test(clause))) return 'open';
  return has(COUNT) ? 'count' : 'fact';
}

function clausesOf(question: string): string[] {
  return question
    .replaceAll('’', "'")
    .split(CLAUSE_BREAK)
    .map((clause) =>
      clause
        .replace(POLITE, '')
        .replace(/[\s,]+/g, ' ')
        .trim(),
    )
    .filter(Boolean);
}
