// What any server's error says beyond its status, whether it came as a response or in the middle of a stream.
import { type Advice, Refusal } from './adapter.ts';

/** Each vendor has a status of its own for this: 400, 401, 402, 403 or 429. */
const NO_CREDIT = new RegExp(
  [
    // OpenAI
    'insufficient_quota|credit_balance_exhausted|billing_(hard_limit_reached|not_active)|_(spend|usage)_limit_exceeded',
    // Anthropic
    'billing_error|credit balance is too low|enforced_spend_limit_reached|reached your (specified )?(workspace )?API usage limits',
    // Gemini. Its "check your plan and billing details" is a rate limit.
    'prepayment credits are depleted|exceeded its (monthly )?spending cap',
    // DeepSeek, OpenRouter, Moonshot, xAI, Alibaba and LiteLLM
    'insufficient[ _](balance|credits?|funds)|no credits remaining|exceeded_current_quota_error',
    'used all available credits|"Arrearage"|budget has been exceeded',
  ].join('|'),
  'i',
);
/** Gemini names a wait of seconds even for a quota that lasts until tomorrow. */
const DAILY_QUOTA = /"quotaId":"\w*PerDay/;
const NAMED_WAIT = /(?:try again in|retry in|retry after|"retryDelay":") ?((?:[\d.]+ ?(?:ms|milli|h|m|s)[a-z]* ?)+)/i;
const UNITS_MS: Record<string, number> = { ms: 1, milli: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** `error` is all that the server sent of it. What `advice` has comes before what the words say. */
export function refusalOf(status: number, message: string, error?: unknown, advice: Advice = {}): Refusal {
  const all = `${JSON.stringify(error)} ${message}`;
  if (NO_CREDIT.test(all)) return new Refusal(402, message, { retry: false });
  const retry = advice.retry ?? (DAILY_QUOTA.test(all) ? false : undefined);
  return new Refusal(status, message, { ...advice, retry, waitMs: advice.waitMs ?? waitIn(all) });
}

/** As in "Please try again in 1m30.5s". */
function waitIn(words: string): number | undefined {
  const amounts = [...(NAMED_WAIT.exec(words)?.[1] ?? '').toLowerCase().matchAll(/([\d.]+) ?(ms|milli|h|m|s)/g)];
  return amounts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS_MS[unit] ?? 0), 0) || undefined;
}
