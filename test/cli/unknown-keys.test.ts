import { afterEach, expect, vi } from 'vitest';
import { AgentFolder } from '../../src/agent/folder.ts';
import { loadSettings } from '../../src/agent/settings.ts';
import { keywordWarning, unknownKeywordsIn } from '../../src/base/schema-keywords.ts';
import { png } from '../support/draw.ts';
import { ROOT, test } from '../support/world.ts';

afterEach(() => vi.unstubAllEnvs());

const LOCAL = 'models:\n  eyes:\n    provider: ollama\n    model: m\n';

/** The warnings that an agent starts with. */
async function warningsFor(world, { profile = '', models = LOCAL, config = 'models: {default: eyes}' }) {
  for (const name of ['HOME', 'MUR_HOME']) vi.stubEnv(name, world.env[name]);
  const files = { 'agents/eye/profile.yaml': profile, 'models.yaml': models, 'config.yaml': config };
  for (const [name, text] of Object.entries(files)) world.file(world.murPath(name), text);
  return (await loadSettings(new AgentFolder('eye'))).warnings;
}

test.for([
  [{ profile: 'schema: 1\nretension: {days: 3}' }, /profile\.yaml, line 2, retension: .*Did you mean retention\?/],
  [{ profile: 'limits:\n  maxSteps: 3' }, /line 2, limits\.maxSteps: .*max_steps/],
  [{ profile: 'days: 3' }, /line 1, days: .*belongs under retention/],
  [{ profile: 'colour: red' }, /colour: .*nearest known key/],
  [{ profile: 'entitlements: {filesystem: {raed: [/a]}}' }, /raed: .*Did you mean read\?/],
  [{ profile: 'mcp_servers:\n- name: a\n  command: b\n  timeout_sec: 3' }, /line 4, mcp_servers\.0\.timeout_sec: /],
  [{ models: `${LOCAL}    vision: {maxedge: 100}` }, /models\.yaml, line 5, .*maxedge: .*max_edge/],
  [{ models: `${LOCAL}  unused: {provider: openai, model: m, base-url: x}` }, /base-url: .*base_url/],
  [{ config: 'models: {default: eyes}\nschema-version: 1' }, /config\.yaml, line 2, .*schema_version/],
])('a harmless slip is a warning: %j', async ([files, words], { world }) => {
  expect(await warningsFor(world, files)).toEqual([expect.stringMatching(words)]);
});

test.for([
  [
    { profile: 'entitlements:\n  filesystem:\n    denied: [/a]' },
    /line 3, entitlements\.filesystem\.denied: .* deny\b/s,
  ],
  [{ profile: 'entitlements: {filesystem: {unread: [/a]}}' }, /unread: .*widen/],
  [{ profile: 'entitlements: {filesystem: {hidden: &a [/a]}}' }, /hidden: .*widen/],
  [{ profile: 'entitlements: {network: {outbound: {deny-hosts: [a]}}}' }, /widen.*deny_hosts/s],
  [{ profile: 'entitlements:\n  filesystem:\n\u00a0\u00a0deny: [/a]' }, /line 3, .*no-break space/],
  [{ profile: 'schema:\u00a01\nretention: {}' }, /line 1, schema: .*no-break space/],
  [{ profile: 'deny: [/a]' }, /belongs under entitlements\.filesystem/],
  [{ profile: 'entitlement: {}' }, /widen.*entitlements/s],
  [{ profile: 'entitlements: {tools: [{pattern: a, policy: denny}]}' }, /must be allow or ask or deny/],
  [{ profile: 'disable_mcp: [a]' }, /widen.*disabled_mcp/s],
  [{ profile: 'mcp_servers: [{name: a, command: b, arg: [--read-only]}]' }, /widen.*args/s],
  [{ profile: 'mcp_servers: [{name: a, comand: b}]' }, /comand: .*Did you mean command/s],
  [{ profile: 'model-ref: builtin' }, /another model.*model_ref/s],
  [{ profile: 'model: builtin' }, /another model.*model_ref/s],
  [{ models: `${LOCAL}    base-url: http://localhost:1` }, /line 5, .*another server.*base_url/s],
  [{ models: `${LOCAL}    endpoint: localhost:1` }, /another server/],
  [{ models: `${LOCAL}    vision: {base_url: "http://localhost:1"}` }, /another server/],
  [{ models: LOCAL.replace('provider', 'provder') }, /line 3, .*provder: .*provider/s],
  [{ models: LOCAL.replace('models', 'modles') }, /line 1, modles: .*Did you mean models/s],
])('nothing starts with: %j', async ([files, words], { world }) => {
  await expect(warningsFor(world, files)).rejects.toThrow(words);
});

test("the Rust program's keys, free-form names and anchors pass without a word", async ({ world }) => {
  const profile = `
shared: &shared {read: [], write: [], no_delete: []}
id: 1
persona: {traits: {tone: dry}}
model: {provider: ollama, name: m, params: {}}
mcp_servers: [{name: cam, command: node, env: {ANY_NAME: 1}, binary_sha256: ab}]
transport: {stdio: true, socket: {enabled: true}}
communication: {accepts_from: ["*"]}
limits: {deadline: 1h}
entitlements:
  filesystem: {<<: *shared}
  network: {inbound: {ports: []}, outbound: {mode: restricted, protocols: [tcp]}}
  processes: {spawn: {mode: allowlist}}
  tools: [{pattern: "mcp__cam__*", policy: ask, risk: write}]`;
  const models = `${LOCAL}    tier: local\n    params: {top_k: 1}\nroles: {chat: {primary: eyes}}`;
  const config = 'embedding: {model: m}\nmodels: {default: eyes, fallback_chain: []}';
  expect(await warningsFor(world, { profile, models, config })).toEqual([]);
});

test("a schema's keywords are checked at every depth, and its names and values are not", () => {
  const schema = {
    properties: { requried: { anyOf: [{ tpye: 'string' }], default: { odd: 1 }, 'x-unit': 'kg' } },
    total: { type: 'number' },
  };
  expect(unknownKeywordsIn(schema).map(keywordWarning)).toEqual([
    expect.stringMatching(/^properties\.requried\.anyOf\.0\.tpye: .*Did you mean type\?/),
    expect.stringMatching(/^total: .*under properties/),
  ]);
});

test('the commands warn on stderr, and the library in its notices', async ({ world }) => {
  world.model('chat', { max_token: 5 });
  world.agent({ retension: {} });
  const picture = world.file('a.png', await png());
  world.file('s.json', '{\r\n"type": "object",\r\n"requried": ["a"]}');
  const { stderr } = await world.mur(['look', 'What?', picture, '--schema', 's.json', '--dry-run']);
  expect(stderr).toMatch(/s\.json, line 3, requried: .*required\?\n.*max_token: /);
  expect((await world.send('Hello.')).stderr).toMatch(/retension.*\n.*max_token/);
  for (const command of [['restart'], ['status'], ['perm', 'show']]) {
    expect((await world.mur(['agent', ...command, 'eye'])).stderr).toContain('retension');
  }

  world.server.steps.push({ text: '{}' });
  const script = world.file(
    'use.mjs',
    `import { look } from '${ROOT}/dist/index.js';
    console.log((await look('What?', 'a.png', { schema: { type: 'object', requried: [] } })).notices.join('\\n'));`,
  );
  expect(await world.mur([], { script })).toMatchObject({
    stdout: expect.stringMatching(/max_token.*\n.*requried/),
    stderr: '',
  });
});
