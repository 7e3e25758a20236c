// Other agent programs, from npm, each set up to talk to a stand-in at `url` and to nothing else.
import { join } from 'node:path';
import { condaPrograms, installed, run } from './setup.mjs';

const QUESTION = 'Look at the picture.';
const PACKAGES = [
  '@google/gemini-cli@0.72.0',
  '@openai/codex@0.177.3',
  'opencode-ai@1.19.5',
  '@earendil-works/pi-coding-agent@1.10.0',
];

/** `call` is the program's own tool for looking at a picture, and `files` go into its home. */
export function agentPrograms(url, path) {
  const modules = join(installed('agents', install), 'node_modules');
  const bin = (name) => join(modules, '.bin', name);
  return [
    {
      name: 'Gemini CLI',
      command: [bin('gemini'), '-m', 'gemini-3.8-flash', '-p', QUESTION],
      call: ['read_file', { file_path: path }],
      env: {
        GEMINI_API_KEY: 'none',
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        METADATA_SERVER_DETECTION: 'none',
      },
      files: {
        '.gemini/settings.json': JSON.stringify({
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          security: { auth: { selectedType: 'gemini-api-key' } },
        }),
      },
    },
    {
      name: 'Codex',
      command: [bin('codex'), 'exec', '--skip-git-repo-check', QUESTION],
      call: ['view_image', { path }],
      env: { STAND_IN_KEY: 'none' },
      files: {
        '.codex/config.toml': `model = "gpt-5.5"
          model_provider = "stand-in"
          check_for_update_on_startup = false
          analytics.enabled = false
          feedback.enabled = false
          otel.metrics_exporter = "none"
          features = { plugins = false, apps = false }
          [model_providers.stand-in]
          name = "stand-in"
          base_url = "${url}/v1"
          wire_api = "responses"
          env_key = "STAND_IN_KEY"`,
      },
    },
    {
      name: 'opencode',
      command: [join(modules, `opencode-linux-${process.arch}/bin/opencode`), 'run', '--title', 'a', QUESTION],
      call: ['read', { filePath: path }],
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        npm_config_offline: 'true',
        npm_config_registry: url,
      },
      files: {
        '.config/opencode/opencode.json': JSON.stringify({
          autoupdate: false,
          share: 'disabled',
          model: 'stand-in/m',
          provider: {
            'stand-in': {
              npm: '@ai-sdk/openai-compatible',
              options: { baseURL: `${url}/v1`, apiKey: 'none' },
              models: { m: { attachment: true, modalities: { input: ['text', 'image'], output: ['text'] } } },
            },
          },
        }),
      },
    },
    {
      name: 'pi',
      command: [bin('pi'), '--model', 'stand-in/m', '-p', QUESTION],
      call: ['read', { path }],
      env: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1' },
      files: {
        '.pi/agent/models.json': JSON.stringify({
          providers: {
            'stand-in': {
              baseUrl: `${url}/v1`,
              api: 'openai-completions',
              apiKey: 'none',
              models: [{ id: 'm', input: ['text', 'image'] }],
            },
          },
        }),
      },
    },
  ];
}

/** What all of them get, in place of the caller's variables. The stand-in is their proxy too, and refuses. */
export function bareEnvironment(url, home) {
  // pi needs a newer Node than mur does.
  const PATH = `${condaPrograms('nodejs', '24')}:/usr/bin:/bin`;
  const proxy = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1,localhost' };
  return { PATH, HOME: home, LANG: 'C.UTF-8', DO_NOT_TRACK: '1', ...proxy };
}

function install(folder) {
  run(
    'npm',
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    ...PACKAGES,
  );
}
