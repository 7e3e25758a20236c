import { NOT_CHECKED } from '../remarks.ts';

const DATE = /^\d{4}-\d\d-\d\d$/;
const SAVED_DATE = /^\d{1,4}[./-]\d\d?[./-]\d{1,4}$/;
const SAVED_NUMBER = /^-?\d[\d.,' \u00a0\u202f]*$/;

/** Whether a cell still holds the value that we wrote. A spreadsheet respells numbers and dates when it saves. */
export function holdsValue(cell: unknown, value: unknown): boolean {
  const [saved, written] = [textOf(cell), textOf(value)];
  if (saved === written) return true;
  if (typeof value === 'boolean') return saved.toLowerCase() === written;
  if (DATE.test(written)) return !DATE.test(saved) && SAVED_DATE.test(saved) && partsOf(saved) === partsOf(written);
  if (typeof value !== 'number' || !SAVED_NUMBER.test(saved)) return false;
  const withPoint = saved.replace(/[^\d.-]/g, '');
  const withComma = saved.replace(/[^\d,-]/g, '').replace(',', '.');
  return (
    Number(/,\d\d?$/.test(saved) ? withComma : withPoint) === value ||
    (/,\d+$/.test(saved) && Number(withComma) === value)
  );
}

/** Whether we may write over the cell. */
export function isOurs(cell: unknown, written: unknown): boolean {
  return cell === NOT_CHECKED || holdsValue(cell, written);
}

export function textOf(value: unknown): string {
  if (typeof value === 'object' && value !== null) return JSON.stringify(value);
  return String(value ?? '')
    .replaceAll('\r\n', '\n')
    .trim();
}

/** A key that is equal for a date's parts in any order, and with a year of two digits or four. */
function partsOf(date: string): string {
  return date
    .split(/\D/)
    .map((part) => Number(part) % 100)
    .sort()
    .join();
}
