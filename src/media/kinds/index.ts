import type { MediaKind } from '../media.ts';
import { image } from './image.ts';
import { pdf } from './pdf.ts';
import { svg } from './svg.ts';
import { video } from './video.ts';

/** Every kind of file that can be opened. A file is of the first kind that recognises it. */
export const KINDS: MediaKind[] = [image, video, pdf, svg];
