// The recogniser gives, for each step along a line, the chance of every character and of none.

export interface Character {
  text: string;
  chance: number;
  /** The first step that shows it, and the one after the last. */
  from: number;
  to: number;
}

const NONE = 0;

/** The characters of the recogniser's outputs, from its `inference.yml`. A YAML parser would take half a second. */
export function parseAlphabet(yaml: string): string[] {
  const items = yaml.slice(yaml.indexOf('character_dict:')).split('\n').slice(1, -1);
  const unquoted = (item: string): string => (item.startsWith("'") ? item.slice(1, -1).replace("''", "'") : item);
  return ['', ...items.map((line) => unquoted(line.slice('  - '.length))), ' '];
}

/** The likeliest character of each step. One that goes on from the step before is the same one. */
export function decode(chances: Float32Array, alphabet: string[]): Character[] {
  const characters: Character[] = [];
  let before = NONE;
  for (let step = 0; step * alphabet.length < chances.length; step++) {
    const row = chances.subarray(step * alphabet.length, (step + 1) * alphabet.length);
    const index = likeliest(row);
    const chance = row[index] ?? 0;
    const last = characters.at(-1);
    if (index !== NONE && index === before && last) {
      last.to++;
      last.chance = Math.max(last.chance, chance);
    } else if (index !== NONE) {
      characters.push({ text: alphabet[index] ?? '', chance, from: step, to: step + 1 });
    }
    before = index;
  }
  return characters;
}

/** Stops at a chance over a half, which is mostly among the first hundred of 18,710. */
function likeliest(row: Float32Array): number {
  let [best, most] = [0, 0];
  for (let i = 0; i < row.length && most <= 0.5; i++) {
    const chance = row[i] ?? 0;
    if (chance <= most) continue;
    best = i;
    most = chance;
  }
  return best;
}
