import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { formatTime } from '../base/format.ts';
import { Unshowable } from '../image/unshowable.ts';
import { type BuiltInTool, defineTool, failure, success } from './tool.ts';

const MAX_ENTRIES = 2000;

export const listDirTool: BuiltInTool = defineTool({
  name: 'list_dir',
  description: 'Lists the entries of a folder, with their times. The names of folders end in a slash.',
  args: z.object({ path: z.string().describe('Absolute, relative, or starting with ~') }),
  async run({ path }, { files }) {
    const place = await files.locate(path);
    try {
      const names = (await files.list(place)).map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
      const lines = await Promise.all(names.slice(0, MAX_ENTRIES).map((name) => lineOf(place.path, name)));
      const more = names.length > MAX_ENTRIES ? [`[${names.length - MAX_ENTRIES} more are not listed.]`] : [];
      const heading = `${place.path}: ${names.length} entries, each with the local time of its last change`;
      return success([heading, ...lines, ...more].join('\n'));
    } catch (error) {
      if (error instanceof Unshowable) return failure(`Cannot list ${place.path}. ${error.message}`, error.grant);
      throw error;
    }
  },
});

/** A link has its own time, since what it points to may not be granted. */
async function lineOf(folder: string, name: string): Promise<string> {
  const stats = await lstat(join(folder, name)).catch(() => undefined);
  return stats ? `${name}\t${formatTime(stats.mtime.toISOString())}` : name;
}
