// A picture in, an answer out, in the forms that cameras and home-automation programs can send.

import { randomUUID } from 'node:crypto';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod';
import type { Agent } from '../agent/agent.ts';
import type { Submission } from '../agent/submission.ts';
import { WEBHOOK } from '../agent/watch-entry.ts';
import { type ErrorCode, failureOf, MurError } from '../base/errors.ts';
import { isObject } from '../base/json-schema.ts';
import { decodeText, parseJson } from '../base/text.ts';
import { parseRegion, REGION_FORM } from '../image/geometry.ts';
import { isPicture, sniff } from '../media/file-type.ts';
import { PAGES_FORM, parsePages } from '../media/page-ranges.ts';
import type { Selection } from '../media/picture.ts';
import { Region } from '../media/selection.ts';
import { parseSpan, SPAN_FORM } from '../media/video/time-range.ts';
import { schemaOfFields } from '../turn/answer/fields.ts';
import { QuestionOptions } from '../turn/question.ts';
import { readMessage } from './a2a/message.ts';
import type { Call } from './caller.ts';
import { BodyRefused, withBody } from './request-body.ts';
import { finishedOf, summaryOf } from './summary.ts';

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  usage: 400,
  'image-withheld': 422,
  'queue-full': 429,
  canceled: 503,
  timeout: 504,
  internal: 500,
};
/** For all that the model or its server did wrong. */
const BAD_GATEWAY = 502;

const word = z.union([z.string(), z.number().transform(String)], 'must be text, and given once').nullish();
const words = z.array(z.string('must be text, or a list'));
const yesOrNo = z.union([z.boolean(), z.stringbool()], 'must be true or false').nullish();
const json = z.preprocess(
  (value) => (typeof value === 'string' ? parseJson(value) : value),
  z.record(z.string(), z.unknown(), 'must be a JSON object'),
);
const fieldNameOf = (option: string): string => option.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const Fields = z.object({
  ...Object.fromEntries(Object.entries(QuestionOptions.shape).map(([key, it]) => [fieldNameOf(key), it.nullish()])),
  text: word,
  context: word,
  fields: words,
  // In a form or a query these two are text.
  schema: json.nullish(),
  evidence: yesOrNo,
  image_url: words,
  pages: z.array(word),
  region: z.union([word, Region.transform(({ x, y, width, height }) => [x, y, width, height].join())], 'is no region'),
  at: word,
  password: word,
});

interface Post {
  values: [name: string, value: unknown][];
  files: { filename?: string; mediaType?: string; raw: Buffer }[];
}

export function webhookOf(agent: Agent): (c: Call) => Promise<Response> {
  return async (c) => {
    try {
      const { done } = await withBody(c.env.incoming, async (body) => {
        const query = new URL(c.req.url).searchParams;
        // With the picture named in the query, an empty body is no failed snapshot.
        const isBare = !body.length && query.has('image_url');
        const post = isBare ? { values: [], files: [] } : await postIn(body, c.req.header('content-type') ?? '');
        const submission = await submissionOf({ ...post, values: [...withoutPassword(query), ...post.values] });
        const event = { watch: WEBHOOK, source: 'post', at: new Date().toISOString() } as const;
        return agent.submit({ ...(c.var.isPoster ? confined(submission) : submission), event });
      });
      const turn = finishedOf(await done);
      const status = turn.error ? (STATUSES[turn.error.code] ?? BAD_GATEWAY) : 200;
      return c.json(summaryOf(turn), status, status === 429 ? { 'retry-after': '5' } : {});
    } catch (error) {
      const answer = { state: 'failed', error: failureOf(error), images: [] };
      if (error instanceof BodyRefused) return c.json(answer, error.status, { connection: 'close' });
      return c.json(answer, STATUSES[answer.error.code] ?? 500);
    }
  };
}

/** A URL ends up in logs, so a PDF's password counts only in the body. A camera may put its own in the query. */
function withoutPassword(query: URLSearchParams): Post['values'] {
  return [...query].filter(([name]) => name !== 'password');
}

/** The post token's holder can read nothing: no conversation, no file, and no host that the agent may reach. */
function confined(submission: Submission): Submission {
  if (!submission.contextId && submission.parts.every(({ type }) => type !== 'link'))
    return { ...submission, reach: 'message' };
  const remedy = "Send the picture itself and no context, or use the agent's full token.";
  throw new MurError('usage', 'The post token allows neither "context" nor a link in "image_url".', remedy);
}

/** The bytes count before the stated type, which `curl --data-binary` gives as that of a form. */
async function postIn(body: Buffer, type: string): Promise<Post> {
  if (/^multipart\//i.test(type)) return formIn(body, type);
  const text = /^(image|video)\//i.test(type) || isPicture(sniff(body)) ? undefined : decodeText(body);
  if (text?.trimStart().startsWith('{') || (text && /json/i.test(type))) {
    const values = parseJson(text);
    if (isObject(values)) return { values: Object.entries(values), files: [] };
    throw new MurError('usage', 'The body is not a JSON object.', 'Send {"text":"…","image_url":"…"}.');
  }
  if (text && /urlencoded/i.test(type) && /^\w+=/.test(text)) return formIn(body, type);
  return { values: [], files: [{ raw: body }] };
}

async function formIn(body: Buffer, type: string): Promise<Post> {
  const form = await new Response(body, { headers: { 'content-type': type } }).formData().catch(() => {
    throw new MurError('usage', 'The form cannot be read.', 'Check that its Content-Type names its boundary.');
  });
  const post: Post = { values: [], files: [] };
  for (const [name, value] of form) {
    if (typeof value === 'string') post.values.push([name, value]);
    else post.files.push({ filename: value.name, mediaType: value.type, raw: Buffer.from(await value.arrayBuffer()) });
  }
  return post;
}

async function submissionOf({ values, files }: Post): Promise<Submission> {
  const all = (name: string): unknown[] => values.flatMap(([key, value]) => (key === name ? value : []));
  const once = (name: string): unknown => (all(name).length > 1 ? all(name) : all(name)[0]);
  const given = {
    ...Object.fromEntries(Object.keys(Fields.shape).map((name) => [name, once(name)])),
    fields: all('fields').filter((value) => value !== null),
    pages: all('pages'),
    image_url: all('image_url'),
  };
  const checked = Fields.safeParse(given, {
    error: (issue) => (issue.code === 'invalid_value' ? `must be ${issue.values.join(' or ')}` : undefined),
  });
  if (!checked.success) {
    const [issue] = checked.error.issues;
    throw new MurError('usage', `"${String(issue?.path[0])}" ${issue?.message}.`);
  }
  const { text, context, password, image_url: urls } = checked.data;
  const view = selectionIn(checked.data);
  // A misspelt field, or a forgotten @ in `curl -F`, must not leave the model to answer without a picture.
  const hasPicture = files.length + urls.length > 0;
  for (const [name, value] of values) {
    const field = `"${name.slice(0, 40)}"`;
    if (name === 'image_url' && !hasPicture) throw new MurError('usage', `${field} is an empty list.`, HOW_TO_SEND);
    if (Object.hasOwn(Fields.shape, name)) continue;
    if (!hasPicture) {
      throw new MurError('usage', `There is no picture, and the field ${field} is not known.`, HOW_TO_SEND);
    }
    if (PICTURE_FIELD.test(name) && !files.some(({ filename }) => filename === value)) {
      throw new MurError('usage', `The field ${field} seems meant as a picture, but is no file.`, HOW_TO_SEND);
    }
  }
  const links = urls.map((url) => (url.trim() ? { url: url.trim() } : { metadata: { withheld: EMPTY_URL } }));
  return readMessage({
    messageId: randomUUID(),
    contextId: context,
    parts: [{ text: text ?? '' }, ...[...files, ...links].map((part) => ({ metadata: { view }, ...part }))],
    metadata: { ...optionsIn(checked.data), requireImages: true, passwords: password ? [password] : undefined },
  });
}

function optionsIn(post: z.infer<typeof Fields>): Record<string, unknown> {
  const { fields, schema } = post;
  if (schema && fields.join('')) throw new MurError('usage', '"fields" and "schema" are both given.', 'Leave one out.');
  const values: Record<string, unknown> = { ...post, schema: fields.join('') ? schemaOfFields(fields.join()) : schema };
  return Object.fromEntries(
    Object.keys(QuestionOptions.shape).map((key) => [key, values[fieldNameOf(key)] ?? undefined]),
  );
}

function selectionIn({ pages, region, at }: z.infer<typeof Fields>): Selection | undefined {
  const view = {
    pages: parsed(pages.filter(Boolean).join(), parsePages, '"pages" is no list of pages.', PAGES_FORM),
    region: parsed(region, parseRegion, '"region" is no region.', REGION_FORM),
    at: parsed(at, parseSpan, '"at" is no time.', SPAN_FORM),
  };
  return Object.values(view).some(Boolean) ? view : undefined;
}

/** An empty field counts as not given. */
function parsed<T>(
  text: string | null | undefined,
  parse: (text: string) => T,
  cause: string,
  remedy: string,
): T | undefined {
  const value = text ? parse(text) : undefined;
  if (text && !value) throw new MurError('usage', cause, remedy);
  return value;
}

const EMPTY_URL = { reason: 'not-found', detail: 'Its image_url is empty. Check what fills it in.' };
const HOW_TO_SEND = 'Send each picture as a file of the form, as the whole body, or in image_url, which takes a list.';
/** Other fields beside a picture are let through, since cameras add their own. */
const PICTURE_FIELD = /^(file|image|photo|picture|snapshot)s?([_-]?urls?)?[_-]?\d*(\[\d*\])?$/i;
