// Reads tool calls that a model wrote as text, in the forms that hold JSON or XML.
import { isObject } from '../../base/json-schema.ts';
import { parseJson } from '../../base/text.ts';
import type { ToolSpec } from '../adapter.ts';
import { toolCall } from '../apis/reply-parts.ts';
import type { ToolCall } from '../conversation.ts';

/** Qwen Coder's `<function=NAME>`, MiniMax's and DeepSeek's `<invoke name="NAME">`, and GLM's `<tool_call>NAME`. */
const XML_CALL = /<function=([\w.-]+)>|invoke name="([\w.-]+)">|<tool_call>\s*([\w.-]+)\s*(?=<arg_key>|<\/tool_call>)/g;
const XML_ARGUMENT =
  /parameter(?:=| name=")([\w.-]+)[^>]*>(.*?)<\/[^>]*parameter>|<arg_key>(.*?)<\/arg_key>\s*<arg_value>(.*?)<\/arg_value>/gs;

/** `written` starts with a tag of a call. Gives none unless all of them can be read. */
export function taggedCalls(written: string, tools: ToolSpec[]): ToolCall[] {
  // A model that is not stopped goes on to invent the result.
  const [text = ''] = written.split(/<tool_response>|<function_results?>|\[TOOL_RESULTS?\]/);
  const heads = [...text.matchAll(XML_CALL)];
  const calls = heads.length
    ? heads.map((head, i) => {
        const body = text.slice(head.index + head[0].length, heads[i + 1]?.index);
        return xmlCall(head[1] ?? head[2] ?? head[3] ?? '', body, tools);
      })
    : jsonCalls(text, tools);
  return calls.every((call) => call !== undefined) ? calls : [];
}

/** For a text that is nothing but calls of these tools, without a tag. Gives none if they cannot be read. */
export function bareCalls(text: string, tools: ToolSpec[]): ToolCall[] | undefined {
  const inner = text
    .trim()
    .replace(/^```\w*\n(.*)```$/s, '$1')
    .trim();
  // As Python, which Llama 3.2 and Gemma 3 write.
  if (isOffered(/^(?:\[|print\()?(?:\w+\.)?([\w-]+)\((?:\w+=.*)?\)[\])]?$/s.exec(inner)?.[1], tools)) return [];
  const objects = objectsIn(inner);
  const around = objects.map(({ before }) => before).join('') + inner.slice(objects.at(-1)?.end);
  if (!objects.length || !/^[\s[\],;]*$/.test(around)) return undefined;
  const calls = objects.map(({ value }) => namedCall(value));
  return calls.every((call): call is ToolCall => isOffered(call?.name, tools)) ? calls : undefined;
}

function isOffered(name: string | undefined, tools: ToolSpec[]): boolean {
  return tools.some((tool) => tool.name === name);
}

function xmlCall(name: string, body: string, tools: ToolSpec[]): ToolCall | undefined {
  if (body.trimStart().startsWith('{')) return toolCall(undefined, name, objectsIn(body)[0]?.value ?? body);
  // Without a closing tag, the call was cut off.
  if (!/<\/[^>]*(function|invoke|tool_call)>/.test(body)) return undefined;
  const properties = tools.find((tool) => tool.name === name)?.parameters.properties;
  const entries = [...body.matchAll(XML_ARGUMENT)].map((match) => {
    const key = match[1] ?? match[3] ?? '';
    const written = (match[2] ?? match[4] ?? '').replace(/^\n|\n$/g, '');
    const schema = isObject(properties) ? properties[key] : undefined;
    const isText = isObject(schema) && [schema.type].flat().includes('string');
    return [key, isText ? written : (parseJson(written) ?? written)];
  });
  return toolCall(undefined, name, Object.fromEntries(entries));
}

/** Either an object names its tool, or the tool's name stands before its arguments, as Mistral and Kimi have it. */
function jsonCalls(text: string, tools: ToolSpec[]): (ToolCall | undefined)[] {
  const objects = objectsIn(text);
  const calls = objects.map(({ before, value }) => {
    const named = namedCall(value);
    const name = before.match(/[\w-]+/g)?.findLast((word) => isOffered(word, tools));
    return name && isObject(value) && !isOffered(named?.name, tools) ? toolCall(undefined, name, value) : named;
  });
  const isCutOff = text.includes('{', objects.at(-1)?.end);
  return isCutOff ? [] : calls;
}

function namedCall(value: unknown): ToolCall | undefined {
  if (!isObject(value)) return undefined;
  if (isObject(value.function)) return namedCall(value.function);
  const name = value.name ?? value.tool_name ?? value.tool ?? value.function;
  const args = value.arguments ?? value.parameters ?? value.args ?? value.input;
  const isComplete = args !== undefined || Object.keys(value).length === 1;
  return typeof name === 'string' && isComplete ? toolCall(undefined, name, args) : undefined;
}

/** Each outermost pair of braces, with the text since the one before. `value` is undefined where it is not JSON. */
function objectsIn(text: string): { before: string; value: unknown; end: number }[] {
  const objects = [];
  let [depth, start, end] = [0, 0, 0];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]|\\.)*"|[{}]/g)) {
    if (token === '{' && !depth++) start = index;
    if (token !== '}' || !depth || --depth) continue;
    objects.push({ before: text.slice(end, start), value: parseJson(text.slice(start, index + 1)), end: index + 1 });
    end = index + 1;
  }
  return objects;
}
