// Fetches a model's files from Hugging Face or a mirror, with the plain requests that every mirror answers.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MurError } from '../../../base/errors.ts';
import { parseJson } from '../../../base/text.ts';
import { type Download, download, type Fetching, fetchHeaders, fetchText, Refusal } from './download.ts';
import { type Artifact, byteBar, type PullOptions } from './supply.ts';

export function hubUrl(): URL {
  const endpoint = process.env.HF_ENDPOINT || 'https://huggingface.co';
  if (/^https?:/i.test(endpoint) && URL.canParse(endpoint)) return new URL(endpoint);
  throw new MurError('download-failed', 'HF_ENDPOINT is not a URL.', 'Write it as https://HOST, or unset it.');
}

export interface HubFile {
  repository: string;
  revision?: string;
  file: string;
  /** Without it, the hub is asked for the hash. */
  sha256?: string;
}

export interface PinnedFile extends HubFile {
  bytes: number;
  sha256: string;
}

/** Files that are used as published, each in a subfolder named after its repository. A download resumes. */
export function hubFiles(folder: string, files: PinnedFile[], label: string, patience?: Fetching): Artifact {
  const create = async (options: PullOptions): Promise<void> => {
    const bar = byteBar(label, options.onProgress);
    const unfinished = `${folder}-download`;
    for (const [i, file] of files.entries()) {
      const path = join(unfinished, basename(file.repository), file.file);
      const onBytes = (done: number): void => bar(totalBytes(files.slice(0, i)) + done, totalBytes(files));
      await fetchFile(file, { ...patience, path, onBytes }, options);
    }
    await rename(unfinished, folder);
  };
  return { folder, create };
}

export function totalBytes(files: PinnedFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Gives `fetch` the file's URL and what every request to the hub needs. */
async function fromHub<Result>(
  { repository, revision = 'main', file }: HubFile,
  { signal, onProgress }: PullOptions,
  fetch: (url: string, options: Fetching) => Promise<Result>,
): Promise<Result> {
  const { href, host } = hubUrl();
  const onWait = (ms: number): void =>
    onProgress({ type: 'notice', text: `${host} is busy. Trying again in ${Math.ceil(ms / 1000)} s.` });
  const options = { signal, onWait, token: process.env.HF_TOKEN?.trim() };
  const at = (name: string): Promise<Result> =>
    fetch(`${href.replace(/\/+$/, '')}/${repository}/resolve/${name}/${file}`, options);
  // A mirror may hold only `main`. The weights' hash pins them all the same.
  return at(revision).catch((error: unknown) =>
    error instanceof Refusal && revision !== 'main' ? at('main') : Promise.reject(error),
  );
}

export async function fetchJsonFile(file: HubFile, folder: string, options: PullOptions): Promise<void> {
  const text = await fromHub(file, options, fetchText);
  if (parseJson(text) === undefined) {
    const remedy = 'Check HF_ENDPOINT, and whether the network wants you to log in.';
    throw new MurError('download-failed', `What ${hubUrl().host} sent as ${file.file} is not JSON.`, remedy);
  }
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, file.file), text);
}

export async function fetchFile(
  file: HubFile,
  job: Omit<Download, 'url' | 'sha256'>,
  options: PullOptions,
): Promise<void> {
  await mkdir(dirname(job.path), { recursive: true });
  await fromHub(file, options, async (url, fetching) =>
    download({ ...fetching, ...job, url, sha256: file.sha256 ?? (await publishedHash(url, fetching)) }),
  );
}

/** The hub gives a large file's SHA-256 on its redirect to storage; a mirror gives it as the ETag. */
async function publishedHash(url: string, options: Fetching): Promise<string> {
  const headers = await fetchHeaders(url, options);
  const hash = /\b[0-9a-f]{64}\b/.exec(String(headers['x-linked-etag'] ?? headers.etag))?.[0];
  if (hash) return hash;
  const remedy = "Download the model's files yourself, and give their folder as the model.";
  throw new MurError('download-failed', `${hubUrl().host} gives no SHA-256 to check the weights against.`, remedy);
}
