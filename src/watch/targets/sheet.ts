// A row for each file of a folder, by the same rules as `look --out`.
import type { Agent } from '../../agent/agent.ts';
import type { Delivery } from '../../agent/store/watch-state.ts';
import type { WatchEntry } from '../../agent/watch-entry.ts';
import { expandTilde } from '../../base/home.ts';
import { chooseFormat } from '../../batch/formats/choose.ts';
import { Sheet } from '../../batch/sheet/sheet.ts';
import { rawResultOf } from '../../look/raw-result.ts';
import { AnswerFormat } from '../../turn/answer/answer-format.ts';
import { optionsOf } from '../question.ts';

/** Throws for a sheet that cannot be written, or that answers another question. */
export async function openSheet(entry: WatchEntry, files: string[], model?: string): Promise<Sheet> {
  const out = expandTilde(entry.out ?? '');
  const asking = { ...optionsOf(entry), question: entry.ask, selection: {}, model };
  return Sheet.open(out, await chooseFormat({ out }, asking, await AnswerFormat.of(asking)), files, asking);
}

/** Adding a row twice changes nothing, so a kill at any moment is mended by doing it all again. */
export async function addRows(entry: WatchEntry, rows: Delivery[], { conversations, model }: Agent): Promise<void> {
  // Of two contents at one path, the later has the row.
  const ids = new Map(rows.map(({ file, item }) => [file ?? '', item]));
  const sheet = await openSheet(entry, [...ids.keys()], model.key);
  try {
    for (const [place, file] of sheet.files.entries()) {
      const { record, asked } = conversations.get(ids.get(file) ?? '') ?? {};
      if (!record) continue;
      const slot = await sheet.assignRow(file, place);
      const result = rawResultOf(record, entry.fields ? record.data : record.text, model.key);
      const sha256 = asked?.event?.key;
      // The file may have been moved away or overwritten since, and the row is about the content that was asked about.
      if (slot.sha256 === sha256) {
        if (!slot.isAnswered) sheet.add(slot, result);
      } else sheet.add({ ...slot, sha256, version: undefined, isReplaced: slot.isReplaced || slot.isAnswered }, result);
    }
  } finally {
    await sheet.close();
  }
}
