import { textCache } from '../../text/cache.ts';
import { print } from '../terminal.ts';

export function clearCache(): void {
  textCache.clear();
  print('Deleted all text that was read, and the search index. Conversations and models are kept.');
}
