// The file by which systemd or launchd keeps an agent running.
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { AgentFolder } from '../agent/folder.ts';
import { DRAIN_SIGNAL, daemonOf, launchOf, SERVICE_VARIABLE } from '../agent/lifecycle.ts';
import { readProfile } from '../agent/profile.ts';
import { shellWord } from '../base/format.ts';
import { homePath } from '../base/home.ts';
import { replaceFile } from '../base/replace-file.ts';

/** No other variable is copied, since any may be a key. Those go into the file `env` of mur's home. */
const KEPT_VARIABLES = ['PATH', 'XDG_CACHE_HOME', 'UV_THREADPOOL_SIZE', 'MALLOC_ARENA_MAX'];
/** Beside the time of a turn. */
const STOP_SECONDS = 60;

export interface Service {
  path: string;
  text: string;
  /** The commands that switch it on, and the one that stops it. */
  enable: string[];
  stop: string;
}

interface Job {
  name: string;
  command: string[];
  variables: [string, string][];
  stopSeconds: number;
  logPath: string;
}

export function serviceOf(folder: AgentFolder, platform: NodeJS.Platform = process.platform): Service {
  const { execPath = process.execPath, args, env = {} } = launchOf(folder);
  const kept = KEPT_VARIABLES.flatMap((name): Job['variables'] => (env[name] ? [[name, env[name]]] : []));
  return (platform === 'darwin' ? launchd : systemd)({
    name: folder.name,
    command: [execPath, ...args],
    variables: [['MUR_HOME', homePath()], [SERVICE_VARIABLE, '1'], ...kept],
    stopSeconds: readProfile(folder).value.limits.turn_timeout_secs + STOP_SECONDS,
    logPath: daemonOf(folder).logPath,
  });
}

export function installService({ path, text }: Service): void {
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text);
}

function systemd({ name, command, variables, stopSeconds }: Job): Service {
  const literal = (word: string): string => word.replaceAll('%', '%%');
  const quoted = (word: string): string => literal(JSON.stringify(word));
  const unit = `mur-${name}`;
  const text = `[Unit]
Description=mur agent ${name}
StartLimitIntervalSec=0

[Service]
ExecStart=${command.map((word) => quoted(word).replaceAll('$', () => '$$')).join(' ')}
Environment=${variables.map((pair) => quoted(pair.join('='))).join(' ')}
# The models' keys, a NAME=value on each line.
EnvironmentFile=-${literal(homePath('env'))}
Restart=always
RestartSec=2
# This signal lets running turns finish, and goes to the agent alone.
KillSignal=${DRAIN_SIGNAL}
KillMode=mixed
TimeoutStopSec=${stopSeconds}

[Install]
WantedBy=default.target
`;
  return {
    path: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', `${unit}.service`),
    text,
    enable: ['systemctl --user daemon-reload', `systemctl --user enable --now ${unit}`, 'loginctl enable-linger'],
    stop: `systemctl --user stop ${unit}`,
  };
}

/** launchd stops a job only with SIGTERM, which would cancel running turns, so a shell turns that into our signal. */
export const DRAINING_SHELL = [
  'if [ -f "$MUR_HOME/env" ]; then set -a; . "$MUR_HOME/env"; fi',
  `trap 'kill -s ${DRAIN_SIGNAL.replace('SIG', '')} "$agent"; wait "$agent"; exit' TERM`,
  '"$@" & agent=$!',
  'wait "$agent"',
].join('; ');

function launchd({ name, command, variables, stopSeconds, logPath }: Job): Service {
  const escaped = (word: string): string => word.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const string = (word: string): string => `<string>${escaped(word)}</string>`;
  const label = `mur.${name}`;
  const path = join(homedir(), 'Library/LaunchAgents', `${label}.plist`);
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${['/bin/sh', '-c', DRAINING_SHELL, 'sh', ...command].map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.map(([key, value]) => `<key>${key}</key>${string(value)}`).join('\n    ')}
  </dict>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>${stopSeconds}</integer>
  <key>StandardErrorPath</key>${string(`${logPath}.launchd`)}
</dict>
</plist>
`;
  return {
    path,
    text,
    enable: [`launchctl bootstrap gui/$(id -u) ${shellWord(path)}`],
    stop: `launchctl bootout gui/$(id -u)/${label}`,
  };
}
