import { join } from 'node:path';
import { chromiumPath, ROOT } from './world.ts';

/** Chromium otherwise calls home at every start. */
export const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Playwright's MCP server as an entry of `mcp_servers`. */
export function playwrightServer(world) {
  const launchOptions = { executablePath: chromiumPath(), headless: true, chromiumSandbox: false, args: QUIET };
  const config = world.file(
    '../playwright.json',
    JSON.stringify({ browser: { browserName: 'chromium', isolated: true, launchOptions } }),
  );
  return {
    name: 'web',
    command: process.execPath,
    args: [join(ROOT, 'node_modules/@playwright/mcp/cli.js'), '--config', config],
  };
}
