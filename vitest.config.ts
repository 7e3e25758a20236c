import { defineConfig } from 'vitest/config';

// Most tests start real processes, so the limits only catch hangs.
const test = { include: ['test/**/*.test.ts'], testTimeout: 180_000, hookTimeout: 180_000, maxWorkers: 2 };

export default defineConfig({ test });
