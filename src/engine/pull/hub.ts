// Fetches a model's files from Hugging Face or a mirror, with the plain requests that every mirror answers.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MurError } from '../../base/errors.ts';
import { parseJson } from '../../base/text.ts';
import { BUILTIN_MODEL } from '../builtin.ts';
import { downloadFolder, SOURCE } from '../layout.ts';
import { type Download, download, fetchHeaders, fetchText } from './download.ts';

const BUILTIN_SHA256 = 'd05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2';

export function hubUrl(): URL {
  const endpoint = process.env.HF_ENDPOINT || 'https://huggingface.co';
  if (/^https?:/i.test(endpoint) && URL.canParse(endpoint)) return new URL(endpoint);
  throw new MurError('download-failed', 'HF_ENDPOINT is not a URL.', 'Write it as https://HOST, or unset it.');
}

export async function fetchJsonFile(model: string, file: string, signal?: AbortSignal): Promise<void> {
  const text = await fetchText(fileUrl(model, file), signal);
  if (parseJson(text) === undefined) {
    const remedy = 'Check HF_ENDPOINT, and whether the network wants you to log in.';
    throw new MurError('download-failed', `What ${hubUrl().host} sent as ${file} is not JSON.`, remedy);
  }
  await mkdir(downloadFolder(model), { recursive: true });
  await writeFile(join(downloadFolder(model), file), text);
}

export async function fetchWeights(model: string, options: Pick<Download, 'onBytes' | 'signal'>): Promise<void> {
  const url = fileUrl(model, SOURCE.weights);
  const sha256 = model === BUILTIN_MODEL ? BUILTIN_SHA256 : await publishedHash(url, options.signal);
  await download({ url, path: join(downloadFolder(model), SOURCE.weights), sha256, ...options });
}

/** The hub gives a large file's SHA-256 on its redirect to storage; a mirror gives it as the ETag. */
async function publishedHash(url: string, signal?: AbortSignal): Promise<string> {
  const headers = await fetchHeaders(url, signal);
  const hash = /\b[0-9a-f]{64}\b/.exec(String(headers['x-linked-etag'] ?? headers.etag))?.[0];
  if (hash) return hash;
  const remedy = "Download the model's files yourself, and give their folder as the model.";
  throw new MurError('download-failed', `${hubUrl().host} gives no SHA-256 to check the weights against.`, remedy);
}

/** `main` by default, since a mirror may hold no other revision. The hash is what pins the weights. */
export function fileUrl(model: string, file: string, revision = 'main'): string {
  return `${hubUrl().href.replace(/\/+$/, '')}/${model}/resolve/${revision}/${file}`;
}
