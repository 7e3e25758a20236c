/** Has the arrow keys move among the buttons of a table, so that all of it is one stop for Tab. */
export function moveInTable(event: KeyboardEvent & { currentTarget: HTMLTableElement }): void {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const rows = [...event.currentTarget.rows].map((row) => [...row.querySelectorAll('button')]).filter((row) => row[0]);
  const row = rows.findIndex((buttons) => buttons.some((button) => button === event.target));
  if (!step || row < 0 || event.altKey) return;
  event.preventDefault();
  const [down = 0, right = 0] = step;
  const column = rows[row]?.indexOf(event.target as HTMLButtonElement) ?? 0;
  const next = rows[row + down];
  next?.[Math.min(column + right, next.length - 1)]?.focus();
}

/** Moves the focus out of a row that is about to be removed. */
export function focusNeighbour(within: Element): void {
  const row = within.closest('tbody');
  const neighbour = row?.nextElementSibling ?? row?.previousElementSibling;
  neighbour?.querySelector('button')?.focus();
}
