// What kind of request a question is. The built-in model understands only English, and so do these patterns.

/**
 * `open`: any true account will do, so there is no one answer to be sure of. `count` and `fact` have one answer.
 * The others ask for what the model was not given or cannot do, however sure it sounds.
 */
export type Intent = 'open' | 'count' | 'fact' | 'sound' | 'action' | 'advice';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const QUESTION_WORD = '(?:what|which|who|whose|when|where|why|how|whether|if)';
const AUXILIARY = '(?:is|are|was|were|does|do|did|can|could|will|would|might|should)';
const VERB = '(?:tell|say|give|list|name|count|read|describe|explain|translate|check|save|send|write|put|delete)';
/** A comma or an "and" ends a clause only before the start of another. */
const CLAUSE_BREAK = anyOf(
  String.raw`[.?!;\n]+(?:\s|$)`,
  String.raw`(?:[,:]|,? (?:and then|then|and|but|so))\s+(?=(?:${QUESTION_WORD}|${AUXILIARY}|${VERB})\b)`,
);
/** Words that only say how to answer. */
const FILLER = new RegExp(
  anyOf(
    String.raw`\b(?:please|kindly|briefly|just|for me|(?:can|could|would|will) you|i(?: would|'d) like you to)\b`,
    String.raw`\b(?:(?:answer|reply) )?(?:in|use) (?:detail|\w+(?: or \w+)? (?:words?|sentences?))\b`,
    String.raw`\b(?:be|keep it) (?:brief|short|concise|honest)\b|^\s*(?:so|and|now|well)\b`,
  ),
  'gi',
);

const FILM = '(?:video|clip|recording|film|movie)';
const MEDIUM = `(?:${FILM}|picture|image|photo(?:graph)?|screenshot|scene|document|page|file|scan|chart|diagram|receipt|invoice|letter)s?`;
const SUBJECT = `(?:it|this|that|these|them|here|there|picture \\d+|(?:the|this|that|these|my) ${MEDIUM})`;
const OPEN = anyOf(
  String.raw`^(?:describe|caption|summari[sz]e|transcribe)\b(?! (?:which|who|whose|when|where|whether|if|how (?:many|much))\b)`,
  String.raw`^(?:write|give|tell|make|suggest)(?: me)? (?:an?|some) (?:\w+ ){0,2}(?:description|caption|summary|alt text|title|poem|story|joke)\b`,
  `^(?:read(?: out)?|print|extract|look(?: at)?|open|view|explain|tell me about)(?: ${SUBJECT}| (?:all |any )?(?:the )?text)?(?: (?:in|of|from) ${SUBJECT})?$`,
  `^(?:tell me )?what(?:'s| is| are) (?:shown |visible )?(?:in|on) ${SUBJECT}$`,
  `^(?:tell me )?what(?: happens| (?:(?:do|can) )?you see|(?:'s| is) (?:happening|going on))(?: (?:in |on )?${SUBJECT})?$`,
  `^what (?:does|do) ${SUBJECT} (?:show|depict)$|^what(?:'s| is| are) ${SUBJECT} about$`,
  '^(?:hi|hello|hey|thanks|thank you|ok(?:ay)?|good (?:morning|afternoon|evening))(?: there)?$',
);

/** What is written can "say" something too. */
const WRITING =
  '(?:it|text|sign|label|screen|error|message|toast|banner|title|slide|captions?|subtitles?|button|dialog|page)';
const SPEAKER = '(?:he|she|they|man|woman|men|women|person|people|boy|girl|child|someone|anyone)';
const SOUND = anyOf(
  String.raw`\b(?:narrat\w+|voice-?over|soundtrack|hear|heard|audible|spoken|aloud)\b`,
  String.raw`\b(?:what|which|any) (?:sounds?|noises?|music|song|tune)\b`,
  String.raw`\b${SPEAKER} (?:\w+ )?(?:say|says|said|saying|sing(?:s|ing)?|shout(?:s|ing)?|talk(?:s|ing)? about)\b`,
  String.raw`\bwhat(?:'s| is| was) (?:being )?said\b|\bhow loud\b`,
);
/** For videos only: of a still picture, these words are mostly about something to be seen, such as an audio jack. */
const SOUND_OF_VIDEO = anyOf(
  String.raw`\b(?:audio|sounds?|noises?|music|songs?|lyrics|voices?|accent|speech|dialogue|conversation|loud)\b`,
  String.raw`\b(?:speak(?:s|ing)?|talk(?:s|ing)?|discuss\w*|mention\w*)\b|^transcribe\b(?!.*\b${WRITING}\b(?<!\bit))`,
  String.raw`(?<!\b${WRITING}\b.{0,30})\b(?:say|says|said|saying)\b`,
);
const ACTION = anyOf(
  String.raw`^(?:save|store|export|delete|remove|rename|move|send|e-?mail|forward|upload|download|crop|resize|rotate|blur|edit|run|execute|install|remind|schedule|book|order|buy|pay|call|post|share)\s+(?:it|this|that|these|them|the|an?|my|me|all|to|as)\b`,
  String.raw`^(?:write|put|copy|add|append|convert|turn)\b.*\b(?:to|into|in|as) (?:an? |the |my )?(?:\w+ )?(?:file|folder|disk|clipboard|calendar|spreadsheet|pdf|\S+\.[a-z]{2,4})\b`,
  String.raw`^(?:create|make|generate|draw) (?:me )?an? (?:new )?(?:file|folder|copy|backup|${MEDIUM})\b`,
  String.raw`^(?:search|look up|google|browse)\b.*\b(?:web|internet|online)\b`,
);
const VERDICT =
  '(?:(?:un)?safe|dangerous|risky|harmful|poisonous|toxic|venomous|edible|(?:un)?healthy|(?:il)?legal|serious|infected|cancer(?:ous)?|genuine|fake|a scam|trustworthy|wise|worth it|a good (?:idea|deal|buy))';
const ADVICE = anyOf(
  String.raw`^(?:${AUXILIARY}|how)\b.*(?<!\b(?:the|a|say|says|read|word) )\b${VERDICT}\b`,
  String.raw`\b(?:whether|if)\b.*\b(?:is|are|it's) ${VERDICT}\b|\b(?:safe|ok(?:ay)?|all ?right|fine) to\b`,
  String.raw`^(?:should|shall|must) (?:i|we)\b|\b(?:should|can|do) (?:i|we) (?:do|fix|treat|repair|worry)\b`,
  String.raw`\b(?:can|may|should) (?:i|we|my \w+) (?:still |safely |keep )?(?:driv(?:e|ing)|eat|drink|take|touch|swim|trust|ignore)\b`,
  String.raw`\byou (?:recommend|advise|suggest)\b|\bdo i need to see\b|^diagnose\b|\bwhat(?:'s| is) wrong with (?:me|my)\b`,
);
const COUNT = /\bhow many\b|^count\b|\bnumber of (?!(?:the|this|that|his|her|my)\b)/i;

export function intentOf(question: string, { isVideo = false } = {}): Intent {
  const clauses = clausesOf(question);
  const has = (pattern: RegExp): boolean => clauses.some((clause) => pattern.test(clause));
  if (has(ACTION)) return 'action';
  if (has(ADVICE)) return 'advice';
  if (has(SOUND) || (isVideo && has(SOUND_OF_VIDEO))) return 'sound';
  if (clauses.every((clause) => OPEN.test(clause))) return 'open';
  return has(COUNT) ? 'count' : 'fact';
}

/** Whether a question about a new picture is also about those before it. */
export function refersToEarlier(question: string): boolean {
  return /\b(?:earlier|previous|before|first|last|other|both|two|all|these|they|them|same|similar|differ\w*|compar\w+|than|chang\w+|now|too|also|(?:what|how) about)\b/i.test(
    question,
  );
}

/** Whether the answer is likely to be written in the picture. */
export function asksForWriting(question: string): boolean {
  return /\b(?:says?|reads?|writ\w+|print\w*|spel\w+|text|words?|letters?|names?|called|title|heading|label|sign|brand|make|model|numbers?|code|year|date|price|cost|total|percent\w*|address|how much|who)\b/i.test(
    question,
  );
}

function clausesOf(question: string): string[] {
  return question
    .replaceAll('’', "'")
    .split(CLAUSE_BREAK)
    .map((clause) =>
      clause
        .replace(FILLER, '')
        .replace(/[\s,]+/g, ' ')
        .trim(),
    )
    .filter(Boolean);
}
