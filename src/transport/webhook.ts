// A picture in, an answer out, in the forms that cameras and home-automation programs can send.

import { randomUUID } from 'node:crypto';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod';
import type { Agent } from '../agent/agent.ts';
import type { Submission } from '../agent/submission.ts';
import { type ErrorCode, failureOf, MurError } from '../base/errors.ts';
import { isObject } from '../base/json-schema.ts';
import { decodeText, parseJson } from '../base/text.ts';
import { schemaOfFields } from '../turn/answer/fields.ts';
import { isPicture, sniff } from '../vision/file-type.ts';
import { parseSpan, SPAN_FORM } from '../vision/video/span.ts';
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
const order = z.enum(['dmy', 'mdy'], 'must be dmy or mdy').nullish();
const Fields = z.object({
  text: word,
  context: word,
  fields: words,
  evidence: yesOrNo,
  date_order: order,
  image_url: words,
  at: word,
});

interface Post {
  values: [name: string, value: unknown][];
  files: { filename?: string; raw: Buffer }[];
}

export function webhookOf(agent: Agent): (c: Call) => Promise<Response> {
  return async (c) => {
    try {
      const { done } = await withBody(c.env.incoming, async (body) => {
        const query = new URL(c.req.url).searchParams;
        // With the picture named in the query, an empty body is no failed snapshot.
        const isBare = !body.length && query.has('image_url');
        const post = isBare ? { values: [], files: [] } : await postIn(body, c.req.header('content-type') ?? '');
        return agent.submit(await submissionOf({ ...post, values: [...query, ...post.values] }));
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
    else post.files.push({ filename: value.name, raw: Buffer.from(await value.arrayBuffer()) });
  }
  return post;
}

async function submissionOf({ values, files }: Post): Promise<Submission> {
  const all = (name: string): unknown[] => values.flatMap(([key, value]) => (key === name ? value : []));
  const once = (name: string): unknown => (all(name).length > 1 ? all(name) : all(name)[0]);
  const checked = Fields.safeParse({
    text: once('text'),
    context: once('context'),
    fields: all('fields').filter((value) => value !== null),
    evidence: once('evidence'),
    date_order: once('date_order'),
    at: once('at'),
    image_url: all('image_url'),
  });
  if (!checked.success) {
    const [issue] = checked.error.issues;
    throw new MurError('usage', `"${String(issue?.path[0])}" ${issue?.message}.`);
  }
  const { text, context, fields, evidence, date_order, image_url: urls, at: time } = checked.data;
  const at = time ? parseSpan(time) : undefined;
  if (time && !at) throw new MurError('usage', '"at" is no time.', SPAN_FORM);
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
    parts: [
      { text: text ?? '' },
      ...[...files, ...links].map((part) => ({ metadata: at && { view: { at } }, ...part })),
    ],
    metadata: {
      requireImages: true,
      schema: fields.join('') ? schemaOfFields(fields.join()) : undefined,
      evidence: evidence ?? undefined,
      dateOrder: date_order ?? undefined,
    },
  });
}

const EMPTY_URL = { reason: 'not-found', detail: 'Its image_url is empty. Check what fills it in.' };
const HOW_TO_SEND = 'Send each picture as a file of the form, as the whole body, or in image_url, which takes a list.';
/** Other fields beside a picture are let through, since cameras add their own. */
const PICTURE_FIELD = /^(file|image|photo|picture|snapshot)s?([_-]?urls?)?[_-]?\d*(\[\d*\])?$/i;
