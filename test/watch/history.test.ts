import { afterEach, expect, vi } from 'vitest';
import { AgentFolder } from '../../src/agent/folder.ts';
import { HistorySearch } from '../../src/agent/history-search.ts';
import { Recorder } from '../../src/agent/recorder.ts';
import { Conversations } from '../../src/agent/store/conversations.ts';
import { masker } from '../../src/mask/masker.ts';
import { whileMasking } from '../../src/media/masker.ts';
import { test } from '../support/world.ts';

const DAY = 86_400_000;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function open(world) {
  world.model();
  world.agent();
  vi.stubEnv('MUR_HOME', world.murPath(''));
  vi.useFakeTimers({ toFake: ['Date'], now: 100 * DAY });
  const conversations = new Conversations(AgentFolder.existing('eye'));
  conversations.timeline.markWatched('porch', new Date());
  const start = () => new Recorder(conversations, {}, () => {});
  const recorder = start();
  const visit = (id, answer) => {
    const event = { watch: 'porch', source: 'camera', at: new Date().toISOString() };
    const turn = recorder.begin(id, { messageId: id, parts: [], event }, undefined, id);
    recorder.finish(turn, { text: '', images: [], notices: [], messages: [], refusedImages: [], ...answer });
  };
  const found = (words) => conversations.timeline.list({ words }).map(({ id }) => id);
  return { conversations, recorder, start, visit, found };
}

test('a search finds a guess, and lists what nobody has judged', ({ world }) => {
  const { visit, found } = open(world);
  visit('fox', { text: 'A fox.' });
  visit('guessed', { text: 'I cannot tell.', unsure: true, guess: 'Woman.' });
  visit('failed', { error: { code: 'model-refused', message: 'No credit.' } });
  visit('skipped', { error: { code: 'not-asked', message: 'Over the limit.' } });
  expect(found('woman')).toEqual(['guessed', 'failed', 'skipped']);
  expect(found('tell')).toEqual(['failed', 'skipped']);
});

test('a model that gets no secrets is told why an event was not asked about', ({ world }) => {
  const { conversations, visit } = open(world);
  visit('unmasked', { text: 'A fox.' });
  visit('skipped', { error: { code: 'not-asked', message: 'Over the limit.' } });
  const result = whileMasking(masker, () => new HistorySearch(conversations, 30).search({}, 9000));
  expect(result.match(/porch: .*/g)).toEqual([expect.stringContaining('left out'), 'porch: "Over the limit."']);
});

test('a jump of the clock deletes nothing, and what retention does delete leaves one gap', ({ world }) => {
  const { conversations, recorder, start, visit, found } = open(world);
  vi.setSystemTime(102 * DAY);
  visit('old', { text: 'A fox.' });
  vi.setSystemTime(104 * DAY);
  visit('newer', { text: 'A cat.' });
  vi.setSystemTime(133 * DAY);
  recorder.forgetOld();
  expect(found()).toEqual(['old', 'newer']);
  start().forgetOld();
  expect(found()).toEqual(['deleted-porch', 'newer']);
  vi.setSystemTime(135 * DAY);
  start().forgetOld();
  const [at, until] = [100, 104].map((day) => new Date(day * DAY).toISOString());
  expect(conversations.timeline.list()).toMatchObject([{ kind: 'gap', at, until }]);
  expect(new HistorySearch(conversations, 30).search({ words: 'fox' }, 9000)).toContain('have been deleted');
});
