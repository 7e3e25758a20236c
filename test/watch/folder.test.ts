import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { hashedAttachment } from '../../src/watch/hashed-file.ts';
import { FolderTrigger } from '../../src/watch/triggers/folder.ts';
import { shownSource } from '../../src/watch/triggers/index.ts';
import { checkMount } from '../../src/watch/triggers/mount.ts';
import { PATIENT, yard } from '../support/watch.ts';
import { test } from '../support/world.ts';

// Mounting needs privileges, and root reads every folder, so these two are stood in for.
const disk = vi.hoisted(() => ({ mount: undefined, locked: undefined }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const statSync = (path, ...rest) => {
    const stats = fs.statSync(path, ...rest);
    return disk.mount && path.startsWith(disk.mount.path) ? Object.assign(stats, { dev: disk.mount.dev }) : stats;
  };
  const readdirSync = (path, ...rest) => {
    if (basename(path) === disk.locked) throw Object.assign(new Error('denied'), { code: 'EACCES' });
    return fs.readdirSync(path, ...rest);
  };
  return { ...fs, statSync, readdirSync };
});

function memory() {
  const seen = new Set();
  return { hasSeen: (key) => seen.has(key), markSeen: (key) => seen.add(key) };
}

function follow(root) {
  const [stop, self] = [new AbortController(), { names: [], state: undefined }];
  const note = (state = 'watching') => Object.assign(self, { state });
  const events = new FolderTrigger(root).events({ ...memory(), signal: stop.signal, onWatching: note, onFault: note });
  const ended = (async () => {
    for await (const { file } of events) self.names.push(basename(file.path));
  })().catch((error) => note(error.message));
  onTestFinished(() => {
    stop.abort();
    return ended;
  });
  return self;
}

test('an empty mount point is refused until a disk is back, and a folder made anew is not', ({ world }) => {
  const [path, known] = [join(realpathSync(world.pics), 'share'), memory()];
  mkdirSync(path);
  checkMount(path, known);
  rmSync(path, { recursive: true });
  mkdirSync(path);
  checkMount(path, known);
  disk.mount = { path, dev: -1 };
  checkMount(path, known);
  disk.mount = undefined;
  expect(() => checkMount(path, known)).toThrow(`Nothing is mounted at ${path}`);
  disk.mount = { path, dev: -2 };
  checkMount(path, known);
  disk.mount = undefined;
});

test('an unreadable subfolder is a fault, while the rest is taken with one system watch a folder', async ({
  world,
}) => {
  const watches = () => process.getActiveResourcesInfo().filter((name) => name === 'FSEventWrap').length;
  const before = watches();
  mkdirSync(join(world.pics, 'locked'));
  for (let i = 0; i < 20; i++) world.file(`${i}.txt`, 'Not for the model.');
  world.file('locked/b.jpg', await yard());
  world.file('a.jpg', await yard());
  disk.locked = 'locked';
  // The clock stays short of the rescan, so only the folder's own watch can tell of a file.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const watch = follow(world.pics);
  await expect.poll(() => watch.state).toBeDefined();
  clock.mockReturnValue(2000);
  await expect.poll(() => watch.names, PATIENT).toEqual(['a.jpg']);
  expect(watch.state).toContain('locked cannot be read (EACCES)');
  await expect.poll(() => watches() - before).toBe(2);
  const picture = await yard();
  disk.locked = undefined;
  world.file('c.jpg', picture);
  await expect.poll(() => watch.state).toBe('watching');
  clock.mockReturnValue(4000);
  await expect.poll(() => watch.names.toSorted(), PATIENT).toEqual(['a.jpg', 'b.jpg', 'c.jpg']);
});

test('another content is not read under the hash of the first', async ({ world }) => {
  const { content } = hashedAttachment(world.file('a.jpg', await yard()), '0'.repeat(64));
  await expect(content()).rejects.toMatchObject({ reason: 'not-found' });
});

test("no part of a camera's URL that may hold a password is shown", () => {
  const urls = ['rtsp://cam:554/user=admin_password=X', 'http://me:X@cam/a?pw=X', 'http://cam/a?pw=a@X', '/scans'];
  expect(urls.map(shownSource)).toEqual(['rtsp://cam:554/…', 'http://cam/…', 'http://…', '/scans']);
});
