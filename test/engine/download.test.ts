import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type Download, download } from '../../src/engine/host/pull/download.ts';
import { Hub, sha256 } from './hub.ts';

const bytes = randomBytes(400_000);
let folder: string;
let hub: Hub;
let job: Download;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'mur-download-'));
  hub = await new Hub({ 'model.safetensors': bytes }).start();
  job = { url: `${hub.url}/model.safetensors`, path: join(folder, 'weights'), sha256: sha256(bytes) };
});

afterEach(() => {
  hub.stop();
  rmSync(folder, { recursive: true });
});

test('a download that broke off goes on from the bytes that it has', async () => {
  hub.fault = 'break';
  await expect(download(job)).rejects.toMatchObject({ code: 'download-failed' });
  expect(existsSync(job.path)).toBe(false);
  const kept = readFileSync(`${job.path}.part`).length;

  await download(job);
  expect(kept).toBeGreaterThan(0);
  expect(hub.weightRanges).toEqual([undefined, `bytes=${kept}-`]);
  expect(sha256(readFileSync(job.path))).toBe(job.sha256);
});

test('it starts again when the server ignores the range', async () => {
  hub.ignoresRanges = true;
  writeFileSync(`${job.path}.part`, bytes.subarray(0, 1000));
  await download(job);
  expect(sha256(readFileSync(job.path))).toBe(job.sha256);
});

test('a file that was whole but not yet checked is kept', async () => {
  writeFileSync(`${job.path}.part`, bytes);
  await download(job);
  expect(hub.weightRanges).toEqual([`bytes=${bytes.length}-`]);
  expect(readdirSync(folder)).toEqual(['weights']);
});

test('a file with the wrong hash is deleted', async () => {
  await expect(download({ ...job, sha256: '0'.repeat(64) })).rejects.toThrow(/does not match its SHA-256/);
  expect(readdirSync(folder)).toEqual([]);
});

test('a stalled download fails', async () => {
  hub.fault = 'stall';
  await expect(download({ ...job, stallMs: 300 })).rejects.toThrow(/stalled/);
});
