// What OpenAI's two APIs mean by the codes of their errors.

/** For an error in the middle of a stream, which has no status of its own. */
export function statusOfCode(code: unknown): number {
  if (typeof code === 'number') return code;
  if (code === 'rate_limit_exceeded' || code === 'slow_down') return 429;
  return /image|invalid|context_length|policy/.test(String(code)) ? 400 : 500;
}
