import * as z from 'zod';
import { Unshowable } from '../vision/picture.ts';
import { defineTool, failure, success, type Tool } from './tool.ts';

const MAX_ENTRIES = 2000;

export const listDirTool: Tool = defineTool({
  name: 'list_dir',
  description: 'Lists the entries of a folder. The names of folders end in a slash.',
  args: z.object({ path: z.string().describe('Absolute, relative, or starting with ~') }),
  async run({ path }, { files }) {
    const place = await files.locate(path);
    try {
      const names = (await files.list(place)).map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
      const more = names.length > MAX_ENTRIES ? [`[${names.length - MAX_ENTRIES} more are not listed.]`] : [];
      return success([`${place.path}: ${names.length} entries`, ...names.slice(0, MAX_ENTRIES), ...more].join('\n'));
    } catch (error) {
      if (error instanceof Unshowable) return failure(`Cannot list ${place.path}. ${error.message}`, error.grant);
      throw error;
    }
  },
});
