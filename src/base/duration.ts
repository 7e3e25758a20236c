// Lengths of time and moments, as people write them.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, min: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

export const DURATION_FORM = 'Give a number with its unit, such as 500ms, 2s, 5m or 3h.';
export const MOMENT_FORM = 'Give an age such as 2h or 1d, or a local date and time such as 2026-03-04 18:30.';

/** In milliseconds. */
export function parseDuration(written: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?) ?(ms|s|min|m|h|d|w)$/.exec(written.trim().toLowerCase()) ?? [];
  return amount ? Number(amount) * (UNITS[unit] ?? 0) : undefined;
}

/** An age, or a date with or without a time. It is local unless it names a zone. */
export function parseMoment(written: string): Date | undefined {
  const age = parseDuration(written);
  if (age !== undefined) return new Date(Math.max(0, Date.now() - age));
  const form = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
  const [, day, time = '00:00', zone = ''] = form.exec(written.trim()) ?? [];
  const moment = new Date(`${day}T${time.replace(/^\d:/, '0$&')}${zone.toUpperCase()}`);
  // JavaScript takes 30 February for a day in March.
  const isDay = day && new Date(day).toJSON()?.startsWith(day);
  return isDay && !Number.isNaN(moment.getTime()) ? moment : undefined;
}
