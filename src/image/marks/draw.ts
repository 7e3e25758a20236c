// Draws numbered frames round boxes, and never on them. The picture gets a margin where they need one.
import { intersection, type Region, union } from '../geometry.ts';
import { type Pixels, pipelineOf, pixelsOf } from '../pixels.ts';
import { overlaps, placeBadges } from './badges.ts';
import { badgeLayer, badgeSize, legendUnder, MARK_COLOUR } from './lettering.ts';

export interface Mark {
  number: number;
  label?: string;
  /** In whole pixels, within the picture. */
  boxes: Region[];
}

type Colour = readonly [number, number, number];

const WHITE: Colour = [255, 255, 255];
/** From the box outwards, in units. The white on both sides of the colour makes it show on any ground. */
const FRAME = { gap: 1, colourFrom: 2, colourTo: 5, edge: 6 };
/** A larger picture is seen shrunk, so its marks are drawn larger. */
const USUAL_EDGE = 1200;
/** A step between neighbouring pixels that is an edge, and no grain. */
const CONTRAST = 24;

/** `picture` is opaque. */
export async function drawMarks(picture: Pixels, marks: Mark[]): Promise<Pixels> {
  // A long picture is scrolled, so its length does not count.
  const seenEdge = Math.min(Math.max(picture.width, picture.height), 2 * Math.min(picture.width, picture.height));
  const unit = Math.max(1, seenEdge / USUAL_EDGE);
  const out = (box: Region, units: number): Region => expanded(box, Math.round(units * unit));
  const framed = marks.flatMap(({ number, boxes }) =>
    boxes.map((box) => ({ number, box, frame: out(box, FRAME.colourTo), size: badgeSize(number, unit) })),
  );
  const badges = placeBadges(framed, { picture, detailAt: (place) => detailAt(picture, place) });
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const extent = [...framed.map(({ frame }) => frame), ...badges.map(({ place }) => place)].reduce(union, whole);
  const labels = marks.flatMap(({ number, label }) => (label ? { number, label } : []));
  const legend = await legendUnder(extent, labels, unit);

  const sheet = new Sheet({ x: extent.x, y: extent.y, width: legend.size.width, height: legend.size.height });
  sheet.copy(picture, whole);
  for (const { box } of framed) sheet.ring(out(box, FRAME.gap), out(box, FRAME.edge), WHITE);
  for (const { box, frame } of framed) sheet.ring(out(box, FRAME.colourFrom), frame, MARK_COLOUR);
  for (const { leader } of badges) if (leader) sheet.fill(expanded(leader, 1), MARK_COLOUR);
  // A frame may have run over the box beside it. A hairline then parts the two, if there is a pixel between them.
  for (const { box, frame } of framed) {
    if (framed.some((other) => other.box !== box && overlaps(other.box, frame)))
      sheet.ring(box, expanded(box, 1), MARK_COLOUR);
  }
  for (const { box } of framed) sheet.copy(picture, box);
  // Within another box it would now be gone, so there it is a hairline.
  for (const [i, { box }] of framed.entries()) {
    if (!framed.some((other) => other.box !== box && overlaps(other.box, box))) continue;
    sheet.ring(box, expanded(box, 1), MARK_COLOUR);
    const leader = badges[i]?.leader;
    if (leader) sheet.fill(leader, MARK_COLOUR);
  }

  const numbers = badges.map(({ place }, i) =>
    badgeLayer(framed[i]?.number ?? 0, { ...place, x: place.x - extent.x, y: place.y - extent.y }),
  );
  return pixelsOf(
    pipelineOf(sheet.pixels)
      .composite([...numbers, ...legend.layers])
      .removeAlpha(),
  );
}

function expanded({ x, y, width, height }: Region, by: number): Region {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** The share of its pixels that lie on an edge. */
function detailAt({ data, width, channels }: Pixels, place: Region): number {
  const green = (x: number, y: number): number => data[(y * width + x) * channels + 1] ?? 0;
  let edges = 0;
  for (let y = place.y + 1; y < place.y + place.height; y++) {
    for (let x = place.x + 1; x < place.x + place.width; x++) {
      const steps = Math.abs(green(x, y) - green(x - 1, y)) + Math.abs(green(x, y) - green(x, y - 1));
      if (steps > CONTRAST) edges++;
    }
  }
  return edges / (place.width * place.height);
}

/** White pixels that are addressed as the picture's are, though they may start above and left of it. */
class Sheet {
  readonly pixels: Pixels;
  readonly #area: Region;

  constructor(area: Region) {
    const { width, height } = area;
    this.pixels = { data: Buffer.alloc(3 * width * height, 255), width, height, channels: 3 };
    this.#area = area;
  }

  copy({ data, width, channels }: Pixels, part: Region): void {
    this.#paint(part, (x, y, channel) => data[(y * width + x) * channels + channel] ?? 0);
  }

  fill(part: Region, colour: Colour): void {
    this.#paint(part, (_x, _y, channel) => colour[channel] ?? 0);
  }

  /** Fills what is in `outer` and not in `inner`. */
  ring(inner: Region, outer: Region, colour: Colour): void {
    const thickness = inner.x - outer.x;
    this.fill({ ...outer, height: thickness }, colour);
    this.fill({ ...outer, width: thickness }, colour);
    this.fill({ ...outer, y: inner.y + inner.height, height: thickness }, colour);
    this.fill({ ...outer, x: inner.x + inner.width, width: thickness }, colour);
  }

  #paint(part: Region, valueAt: (x: number, y: number, channel: number) => number): void {
    const [area, { data }] = [this.#area, this.pixels];
    const within = intersection(part, area);
    if (!within) return;
    for (let y = within.y; y < within.y + within.height; y++) {
      let at = 3 * ((y - area.y) * area.width + within.x - area.x);
      for (let x = within.x; x < within.x + within.width; x++) {
        for (let channel = 0; channel < 3; channel++) data[at++] = valueAt(x, y, channel);
      }
    }
  }
}
