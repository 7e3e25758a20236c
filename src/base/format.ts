/** A size for people, in decimal units: `412 kB`, `3.2 MB`. */
export function formatBytes(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const step = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const value = bytes / 1000 ** step;
  return `${step && value < 10 ? value.toFixed(1) : Math.round(value)} ${units[step]}`;
}

/** `1 picture`, `3 pictures`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** A path's last part, without node:path, since the page uses it too. */
export function baseName(path: string): string {
  return path.replace(/\/+$/, '').replace(/^.*\//s, '') || path;
}

/** A word that a shell reads back as it is, for commands that we suggest. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** An ISO time in the user's zone: `2026-12-25 14:03`. */
export function formatTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** `Friday 2026-12-25 14:03, local time (UTC+01:00)`. Intl would cost an agent megabytes. */
export function formatLocalTime(time: Date): string {
  const east = -time.getTimezoneOffset();
  const offset = (east < 0 ? '-' : '+') + new Date(Math.abs(east) * 60_000).toISOString().slice(11, 16);
  return `${WEEKDAYS[time.getDay()]} ${formatTime(time.toISOString())}, local time (UTC${offset})`;
}
