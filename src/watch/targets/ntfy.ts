// Publishes to an ntfy topic: the picture as the body, and the words in the query, which takes any script.
import type { Agent } from '../../agent/agent.ts';
import type { TimelineItem } from '../../agent/timeline-item.ts';
import { wordsOfItem } from '../../agent/timeline-words.ts';
import { formatTime } from '../../base/format.ts';
import { ANY_SERVER_TYPES, type FitLimits } from '../../image/limits.ts';
import { fitView } from '../../media/fit-view.ts';
import { Source } from '../../media/source.ts';
import { imageRefsIn } from '../../models/conversation.ts';
import { post, Refused } from './post.ts';

/** The public server takes attachments of 2 MB. Fitting also removes a picture's metadata. */
const FOR_A_PHONE: FitLimits = {
  types: ANY_SERVER_TYPES,
  maxEdge: 1920,
  maxBytes: 1_400_000,
  maxTiles: 1,
  coverAll: true,
};
/** Escaped, it still fits the 8 kB that proxies allow a request's first line. */
const MAX_TEXT_BYTES = 2000;
/** The server takes no attachments, or no more of them. */
const NO_ATTACHMENT = [400, 413];

export async function publish(topic: string, item: TimelineItem, agent: Agent): Promise<void> {
  const url = new URL(topic);
  const text = shortened(wordsOfItem(item));
  url.searchParams.set('title', `${item.watch}, ${formatTime(item.at)}`);
  const picture = await pictureOf(item, agent).catch(() => undefined);
  try {
    if (picture) return await post(withQuery(url, { message: text, filename: picture.name }), {}, picture.bytes);
  } catch (error) {
    if (!(error instanceof Refused && NO_ATTACHMENT.includes(error.status))) throw error;
  }
  await post(url, {}, Buffer.from(picture ? `${text}\n(The server refused the picture.)` : text));
}

function withQuery(url: URL, values: Record<string, string>): URL {
  const longer = new URL(url);
  for (const [name, value] of Object.entries(values)) longer.searchParams.set(name, value);
  return longer;
}

function shortened(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_TEXT_BYTES));
  return read < text.length ? `${text.slice(0, read)}…` : text;
}

/** Of a visit, a frame from its middle; of a file, its first page. */
async function pictureOf(
  item: TimelineItem,
  { conversations }: Agent,
): Promise<{ name: string; bytes: Buffer } | undefined> {
  const images = imageRefsIn(conversations.get(item.id)?.record?.messages ?? []).filter(
    ({ original }) => original.width,
  );
  const image = images[item.kind === 'event' && item.file ? 0 : (images.length - 1) >> 1];
  if (!image) return undefined;
  const [fitted] = (await fitView(await Source.of(await conversations.picture(image.sha256)), {}, FOR_A_PHONE)).images;
  return (
    fitted && {
      name: `${item.watch}.${fitted.mimeType.replace('image/', '')}`,
      bytes: Buffer.from(fitted.base64, 'base64'),
    }
  );
}
