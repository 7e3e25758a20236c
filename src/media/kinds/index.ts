import type { MediaKind } from '../media.ts';
import { image } from './image.ts';
import { mail } from './mail.ts';
import { office } from './office.ts';
import { pdf } from './pdf.ts';
import { svg } from './svg.ts';
import { text } from './text.ts';
import { video } from './video.ts';
import { zip } from './zip.ts';

/** Every kind of file that can be opened. A file is of the first kind that recognises it. */
export const KINDS: MediaKind[] = [image, video, office, zip, mail, pdf, svg, text];
