/** Has the arrow keys, Home and End move among the `items` within the element that hears them. */
export function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }, items: string): void {
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>(items)];
  const at = all.indexOf(event.target as HTMLElement);
  const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
  if (at < 0 || next === undefined) return;
  event.preventDefault();
  all[next]?.focus();
}
