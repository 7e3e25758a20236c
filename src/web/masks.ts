// Masking an attachment before it is sent. The file stays in this server's memory, and no agent gets the original.
import * as z from 'zod';
import { Region } from '../media/selection.ts';
import type { Source } from '../media/source.ts';

const Masks = z.array(z.object({ page: z.int().positive(), box: Region }));

export async function masksOf(source: Source, signal: AbortSignal): Promise<Response> {
  const { masksOfFile } = await import('../mask/redact.ts');
  return Response.json(await masksOfFile(source, { signal }));
}

/** With exactly the boxes that the user has kept. A file with several pages becomes a PDF. */
export async function maskedCopyOf(source: Source, asked: unknown): Promise<Response> {
  const { maskedCopy, pagesToMask } = await import('../mask/redact.ts');
  const masks = Masks.parse(asked);
  const isPdf = (await pagesToMask(source)) > 1 || source.isDocument;
  const format = isPdf ? 'pdf' : (await source.page(1)).lossless ? 'png' : 'jpeg';
  const { bytes } = await maskedCopy(source, masks, format);
  const type = isPdf ? 'application/pdf' : `image/${format}`;
  return new Response(bytes, { headers: { 'content-type': type, 'content-disposition': 'attachment' } });
}
