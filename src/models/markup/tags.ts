// How open models mark their reasoning and their tool calls. A server without the right parser passes these on as text.

export interface ReasoningTags {
  open: string;
  close: string;
  /** An answer could use these words as markup of its own, so they count only at its start. */
  isCommon?: boolean;
}

const element = (name: string): ReasoningTags => ({ open: `<${name}>`, close: `</${name}>` });

/** All tags are in lower case, and match in any. */
export const REASONING_TAGS: ReasoningTags[] = [
  ...['think', 'seed:think', 'mm:think'].map(element),
  ...['thinking', 'thought', 'reasoning'].map((name) => ({ ...element(name), isCommon: true })),
  // Magistral, Kimi-VL, Gemma 4, gpt-oss, Command, and OpenThinker.
  { open: '[think]', close: '[/think]' },
  { open: '◁think▷', close: '◁/think▷' },
  { open: '<|channel>thought', close: '<channel|>' },
  { open: '<|channel|>analysis<|message|>', close: '<|channel|>final<|message|>' },
  { open: '<|start_thinking|>', close: '<|end_thinking|>' },
  { open: '<|begin_of_thought|>', close: '<|end_of_thought|>' },
];

/** Each begins a model's calls, which then run to the end of its text. */
export const CALL_TAGS = [
  '<tool_call>',
  '<tool_calls>',
  '<toolcall>',
  '<seed:tool_call>',
  '<minimax:tool_call>',
  '<function=',
  '<function_call>',
  '<function_calls>',
  '<invoke name=',
  '[tool_calls]',
  '[tool_request]',
  '<|python_tag|>',
  '<|tool_call',
  '<|channel|>commentary to=',
  '<｜tool▁call',
  '<｜dsml｜',
];
