// Tries a real server with any model of models.yaml. Usage: npm run check-server -- KEY…
// Beyond `mur model check`, it sends a tool's result also to a model that calls no tools, and runs an agent's turn.

import { drawCode } from '../src/look/draw-code.ts';
import { checkSight, TOOL_RESULT, USER_TURN } from '../src/look/sight-check.ts';
import { ImageLoader } from '../src/media/image-loader.ts';
import { MemoryStore } from '../src/media/store.ts';
import { Registry } from '../src/models/config/registry.ts';
import { textPart } from '../src/models/conversation.ts';
import { Model } from '../src/models/model.ts';
import { viewImageTool } from '../src/tools/view-image.ts';
import { runTurn } from '../src/turn/turn.ts';

/** With all capabilities claimed, so that the server is not asked and has to refuse what it cannot do. */
function hopeful(key: string): Promise<Model> {
  const choice = new Registry().choose(key);
  return new Model({ ...choice, entry: { ...choice.entry, capabilities: ['chat', 'tools', 'vision'] } }).unlock();
}

function report(key: string, trial: string, passed: boolean, detail: string): void {
  console.log(`${passed ? 'pass' : 'FAIL'}  ${key}: ${trial}. ${detail}`);
  if (!passed) process.exitCode = 1;
}

for (const key of process.argv.slice(2)) {
  const routes = { "a user's picture": USER_TURN, "a tool's picture": { ...TOOL_RESULT, tools: [] } };
  for (const [trial, route] of Object.entries(routes)) {
    const { verdict, detail } = await checkSight(await hopeful(key), route);
    report(key, trial, verdict === 'sees', detail);
  }

  const model = await hopeful(key);
  const code = String(1000 + Math.floor(Math.random() * 9000));
  const picture = { type: 'attachment', name: 'picture.png', content: await drawCode(code) } as const;
  const { text, error } = await runTurn(
    { parts: [picture, textPart('What number is written in the picture?')], requireImages: true },
    {
      model,
      loader: new ImageLoader(new MemoryStore()),
      tools: async () => [viewImageTool],
      maxSteps: 5,
      timeoutSecs: 300,
    },
  );
  const tools = model.capabilities.traits.callsTools
    ? 'The server took them.'
    : 'The server refused them, and that was learnt.';
  report(key, 'a turn that offers tools', text.includes(code), error?.message ?? `For ${code}: "${text}" ${tools}`);
}
