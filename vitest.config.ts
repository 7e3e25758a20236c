import { defineConfig } from 'vitest/config';

// Most tests start real processes, so the limits only catch hangs.
export default defineConfig({ test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 } });
