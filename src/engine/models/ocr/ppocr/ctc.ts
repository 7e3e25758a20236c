// The recogniser gives, for each step along a line, its likeliest character, or none, and the chance of that.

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

/** `steps` holds an index and a chance for each. A character that goes on from the step before is the same one. */
export function decode(steps: Float32Array, alphabet: string[]): Character[] {
  const characters: Character[] = [];
  let before = NONE;
  for (let step = 0; 2 * step < steps.length; step++) {
    const [index = NONE, chance = 0] = steps.subarray(2 * step);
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
