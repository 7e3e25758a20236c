/** A loop must come round this often, and be this long in all, so that `1000000` or a refrain is not one. */
const MIN_ROUNDS = 3;
const MIN_TOKENS = 48;

/** Whether `tokens` ends in a loop, which a greedy decoder would not leave. */
export function endsInLoop(tokens: readonly number[]): boolean {
  for (let period = 1; period * MIN_ROUNDS <= tokens.length; period++) {
    const start = tokens.length - Math.max(period * MIN_ROUNDS, MIN_TOKENS);
    if (start < 0) return false;
    let index = tokens.length - 1;
    while (index - period >= start && tokens[index] === tokens[index - period]) index--;
    if (index - period < start) return true;
  }
  return false;
}
