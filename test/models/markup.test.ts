// Reasoning and tool calls that a server passes on as text.
import fc from 'fast-check';
import { expect } from 'vitest';
import { callsOf, textOf, textPart } from '../../src/models/conversation.ts';
import { MarkupFilter } from '../../src/models/markup/filter.ts';
import { png } from '../support/draw.ts';
import { APIS } from '../support/stand-in.ts';
import { fates, test } from '../support/world.ts';

const properties = { path: { type: 'string' }, page: { type: 'integer' } };
const TOOLS = [{ name: 'view_image', description: '', parameters: { properties } }];

/** What the reply holds, what is on the screen at the end, and all that ever was. */
function filtered(pieces, { stop = 'end', startsInReasoning = false } = {}) {
  let [shown, ever] = ['', ''];
  const listener = {
    onText(piece) {
      shown += piece;
      ever += piece;
    },
    onRetry() {
      shown = '';
    },
  };
  const filter = new MarkupFilter(listener, TOOLS, startsInReasoning);
  pieces.forEach(filter.onText);
  const reply = filter.finish({ role: 'assistant', parts: [textPart(pieces.join(''))], stop });
  const calls = callsOf(reply).map(({ name, args }) => [name, args]);
  return { answer: textOf(reply.parts).trim(), calls, shown: shown.trim(), ever: ever.trim() };
}

/** Checks the text whole, a character at a time, and cut at random. */
function check(text, expected) {
  expect(filtered([text])).toMatchObject(expected);
  expect(filtered([...text])).toMatchObject(expected);
  const cuts = fc.uniqueArray(fc.nat(text.length), { maxLength: 6 }).map((at) => [0, ...at.sort((a, b) => a - b)]);
  const holds = (at) => void expect(filtered(at.map((from, i) => text.slice(from, at[i + 1])))).toMatchObject(expected);
  fc.assert(fc.property(cuts, holds), { seed: 1, numRuns: 25 });
}

test.for([
  '<think>\nA `draft ```\n</think>\n\nA car.',
  '\n<THINK>Hm.</THINK>A car.',
  '<think></think><think>Hm.</think> A car.',
  '<thinking>Hm.</thinking>A car.',
  '<thought>Hm.</thought>A car.',
  '<seed:think>Hm.</seed:think>A car.',
  '[THINK]Hm.[/THINK]A car.',
  '◁think▷Hm.◁/think▷A car.',
  '<|channel>thought\nHm.<channel|>A car.',
  '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>A car.',
  '<think>Or <tool_call>{"name":"view_image"}</tool_call>? No.</think>A car.',
  'A car.\n<think>Was that right?</think>',
])('reasoning is never shown: %j', (text) => check(text, { answer: 'A car.', ever: 'A car.', calls: [] }));

test.for(['Hm, `a`.\n</think>\n\nA car.', 'Hm.</think>A car.', 'It says "stop"</think>A car.', 'Hm. </think> A car.'])(
  'what came before a lone closing tag is taken back, and not shown the next time: %j',
  (text) => {
    check(text, { answer: 'A car.', shown: 'A car.' });
    expect(filtered([...text], { startsInReasoning: true }).ever).toBe('A car.');
  },
);

test('reasoning that is cut off leaves no answer', () => {
  expect(filtered(['<think>A draft: {"total": 1}'], { stop: 'length' })).toMatchObject({ answer: '', ever: '' });
});

test.for([
  'Like so:\n```\n<think>steps</think>\n<tool_call>{"name":"view_image"}</tool_call>\n```\nDone.',
  'It ends with `</think>`, after `<think>`.',
  'They write <think>steps</think> first, and the <tool_call> tag later.',
  'The sign says "</think>". Use </think> to end it.',
  'The file has:\n<reasoning>Why.</reasoning>',
  'The last line is:\n<think>',
  '{"line":"a\\n</think>B"}',
  '{"name":"Ada","arguments":{}}',
  'Call it with {"name":"view_image","arguments":{}}.',
  '[1] a < b, f(x)',
])('an answer that only speaks of such things stays whole: %j', (text) =>
  check(text, { answer: text, shown: text, calls: [] }),
);

const ARGS = '{"path": "12", "page": 2}';
const NAMED = `{"name": "view_image", "arguments": ${ARGS}}`;
const CALL = ['view_image', { path: '12', page: 2 }];

test.for([
  `<tool_call>\n${NAMED}\n</tool_call>`,
  `<think>Hm.</think>\n<tool_call>${NAMED}`,
  `<think>Hm.\n<tool_call>${NAMED}</tool_call>`,
  `<tool_call>${NAMED}</tool_call>\n<tool_response>{"made":"up"}</tool_response>`,
  '<tool_call>\n<function=view_image>\n<parameter=path>\n12\n</parameter>\n<parameter=page>\n2\n</parameter>\n</function>\n</tool_call>',
  '<tool_call>view_image\n<arg_key>path</arg_key>\n<arg_value>12</arg_value><arg_key>page</arg_key><arg_value>2</arg_value></tool_call>',
  '<minimax:tool_call><invoke name="view_image"><parameter name="path">12</parameter><parameter name="page">2</parameter></invoke>',
  `<function=view_image>${ARGS}</function>`,
  `[TOOL_CALLS][${NAMED}]`,
  `[TOOL_CALLS]view_image[ARGS]${ARGS}`,
  `<|python_tag|>{"name": "view_image", "parameters": ${ARGS}}`,
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>view_image<｜tool▁sep｜>${ARGS}<｜tool▁call▁end｜>`,
  `<|tool_calls_section_begin|><|tool_call_begin|>functions.view_image:0<|tool_call_argument_begin|>${ARGS}`,
  `<|channel|>analysis<|message|>Hm.<|end|><|channel|>commentary to=functions.view_image json<|message|>${ARGS}`,
  NAMED,
  `\`\`\`json\n[${NAMED}]\n\`\`\``,
  JSON.stringify({ type: 'function', function: { name: 'view_image', arguments: ARGS } }),
])('a written call is read, and not shown: %j', (text) => check(text, { answer: '', ever: '', calls: [CALL] }));

test('words before written calls stay', () =>
  check(`I will look. <tool_call>${NAMED}</tool_call><tool_call>${NAMED}</tool_call>`, {
    ever: 'I will look.',
    calls: [CALL, CALL],
  }));

test.for([
  '[view_image(path="12")]',
  '```tool_code\nprint(default_api.view_image(path="12"))\n```',
  '<|tool_call>call:view_image{path:<|"|>12<|"|>}<tool_call|>',
  `<tool_call>${NAMED}</tool_call><tool_call>{"name": "view_im`,
  '<function=view_image>\n<parameter=path>\n12',
])('a call that cannot be read fails, and says why: %j', (text) => {
  expect(() => filtered([...text])).toThrow(/wrote a tool call as text.*\n.*--jinja/);
});

test.for(APIS)('%s: a written call is run, and goes back as a call', async (api, { world }) => {
  world.model(api);
  world.agent();
  const call = JSON.stringify({ name: 'read_file', arguments: { path: world.file('a.png', await png()) } });
  world.server.steps.push({ text: `<think>Hm.</think><tool_call>${call}</tool_call>` }, { text: 'Hm.</think>A car.' });
  const turn = await world.send('Go.');
  expect([turn.text, fates(turn)]).toEqual(['A car.', ['delivered']]);
  expect(world.server.last.text).not.toMatch(/Hm\.|tool_call/);
});
