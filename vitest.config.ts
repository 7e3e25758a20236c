import { defineConfig } from 'vitest/config';

// Tests name their own servers, whatever the developer's shell says.
const env = { ANTHROPIC_BASE_URL: '', OPENAI_BASE_URL: '', OLLAMA_HOST: '' };

// Most tests start real processes, so the limits only catch hangs.
const limits = { testTimeout: 180_000, hookTimeout: 180_000, expect: { poll: { timeout: 60_000 } } };

export default defineConfig({ test: { env, include: ['test/**/*.test.ts'], maxWorkers: 2, ...limits } });
