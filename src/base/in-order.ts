/** Gives what `work` makes of each item, in order. It starts `ahead` items early, so memory stays level. */
export async function* inOrder<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  ahead: number,
): AsyncGenerator<Result> {
  const coming: Promise<Result>[] = [];
  for (const item of items) {
    const result = work(item);
    // If the caller stops early, nothing awaits this result, and its failure would go unhandled.
    result.catch(() => {});
    coming.push(result);
    if (coming.length > ahead) yield* coming.splice(0, 1);
  }
  yield* coming;
}
