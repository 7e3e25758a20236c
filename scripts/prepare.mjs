// Builds the package when npm installs it. From a git URL with --global, npm brings none of the tools for that.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  const here = ['--global=false', '--prefix', '.'];
  execFileSync('npm', ['ci', ...here, '--include=dev', '--ignore-scripts'], { stdio: ['ignore', 'ignore', 'inherit'] });
}
await import('./build.mjs');
