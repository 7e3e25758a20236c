import { describe } from 'vitest';
import { accessibility } from './accessibility.ts';
import { answers } from './answers.ts';
import { composer } from './composer.ts';
import { containers } from './containers.ts';
import { conversations } from './conversations.ts';
import { corrections } from './corrections.ts';
import { documents } from './documents.ts';
import { endings } from './endings.ts';
import { live } from './live.ts';
import { outputs } from './outputs.ts';
import { receipts } from './receipts.ts';
import { remedies } from './remedies.ts';
import { setup } from './setup.ts';
import { sources } from './sources.ts';
import { tables } from './tables.ts';
import { unfinishedTables } from './unfinished-tables.ts';
import { videos } from './videos.ts';

export function cases(test) {
  const all = {
    composer,
    answers,
    receipts,
    documents,
    containers,
    sources,
    outputs,
    videos,
    tables,
    corrections,
    unfinishedTables,
    conversations,
    live,
    endings,
    remedies,
    setup,
    accessibility,
  };
  for (const [name, define] of Object.entries(all)) describe(name, () => define(test));
}
