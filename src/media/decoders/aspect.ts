import type { Region } from '../../image/geometry.ts';
import type { Page } from './page.ts';

/** Less does not show, and more is a wrong tag: the coarsest fax has about 4. */
const STRETCH = { min: 1.05, max: 5 };

/**
 * The page as if its pixels were square, where `aspect` is their height over their width. The coarser direction
 * is stretched, so no detail is lost. Sizes and regions then count in the stretched picture, which the model sees.
 */
export function withSquarePixels(page: Page, aspect: number): Page {
  const stretch = Math.max(aspect, 1 / aspect);
  if (!(stretch >= STRETCH.min && stretch <= STRETCH.max)) return page;
  const stored = page.size;
  const size =
    aspect > 1
      ? { width: stored.width, height: Math.round(stored.height * stretch) }
      : { width: Math.round(stored.width * stretch), height: stored.height };

  const onStored = (box: Region): Region => {
    const across = (at: number): number => (at * stored.width) / size.width;
    const down = (at: number): number => (at * stored.height) / size.height;
    const [x, y] = [Math.floor(across(box.x)), Math.floor(down(box.y))];
    return { x, y, width: Math.ceil(across(box.x + box.width)) - x, height: Math.ceil(down(box.y + box.height)) - y };
  };
  return { ...page, size, changes: [...page.changes, 'resized'], draw: (box, to) => page.draw(onStored(box), to) };
}
