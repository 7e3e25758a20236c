// Tool parameters that are marked `x-mcp-header` go in an HTTP header too, so that a gateway can route by them.
// The SDK does this only in `callTool`, which drops a whole result for one bad item.
import { isObject } from '../../base/json-schema.ts';

const MARK = 'x-mcp-header';
/** An HTTP token, RFC 9110. */
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ['string', 'integer', 'boolean'];
/** Printable ASCII, with no space at either end. */
const PLAIN = /^[!-~]([\t -~]*[!-~])?$/;
const ENCODED = /^=\?base64\?.*\?=$/;

interface Marked {
  path: string[];
  name: unknown;
  type: unknown;
}

export function paramHeaders(inputSchema: unknown, args: unknown): Record<string, string> {
  const headers = markedIn(inputSchema, []).flatMap(({ path, name }) => {
    const value = path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), args);
    const isSent = typeof value === 'string' || typeof value === 'boolean' || Number.isSafeInteger(value);
    return isSent && isHeaderName(name) ? [[`Mcp-Param-${name}`, headerValue(String(value))]] : [];
  });
  return Object.fromEntries(headers);
}

/** The protocol has a client leave out a tool whose marks break its rules. */
export function whyMarksInvalid(inputSchema: unknown): string | undefined {
  const marked = markedIn(inputSchema, []);
  const bad = marked.find(({ name, type }) => !isHeaderName(name) || !TYPES.includes(type));
  if (bad) return `its ${MARK} on ${bad.path.join('.')} needs a header's name, and a string, integer or boolean`;
  const names = new Set(marked.map(({ name }) => String(name).toLowerCase()));
  return names.size < marked.length ? `two of its parameters have the same ${MARK}` : undefined;
}

/** Only a chain of `properties` leads to a parameter that can be marked. */
function markedIn(schema: unknown, path: string[]): Marked[] {
  if (!isObject(schema)) return [];
  const own = MARK in schema && path.length ? [{ path, name: schema[MARK], type: schema.type }] : [];
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [...own, ...properties.flatMap(([key, inner]) => markedIn(inner, [...path, key]))];
}

function isHeaderName(name: unknown): name is string {
  return typeof name === 'string' && HEADER_NAME.test(name);
}

function headerValue(text: string): string {
  return PLAIN.test(text) && !ENCODED.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
