import type OpenAI from 'openai';
import type { ThinkingLevel } from '../adapter.ts';

/** The efforts to try for a level, in order. The least that a model takes differs between generations. */
export function effortsFor(level: ThinkingLevel): OpenAI.ReasoningEffort[] {
  return level === 'off' ? ['none', 'minimal', 'low'] : [level];
}
