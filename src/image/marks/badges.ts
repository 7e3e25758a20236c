// Decides where the number of each mark goes: close to its frame, and on no box or other number. Pure geometry.
import { intersection, type Region, type Size } from '../geometry.ts';

export interface Badge {
  place: Region;
  /** A line to its frame, when there was no room beside that. */
  leader?: Region;
}

export interface BadgeRoom {
  picture: Size;
  /** From 0 for a flat part of the picture, to 1 for one that is full of detail. */
  detailAt(place: Region): number;
}

/** In units of detail. A margin is better than hiding print. */
const COSTS = { margin: 0.12, laterChoice: 0.004, otherFrame: 0.3 };

/** One for each frame. A badge may lie outside the picture, which then needs a margin. */
export function placeBadges(
  marks: { box: Region; frame: Region; size: Size }[],
  { picture, detailAt }: BadgeRoom,
): Badge[] {
  const taken = marks.map(({ box }) => box);
  return marks.map(({ frame, size }) => {
    const costOf = (place: Region): number =>
      (isWithin(place, picture) ? detailAt(place) : COSTS.margin) +
      (marks.some((other) => overlaps(other.frame, place)) ? COSTS.otherFrame : 0);
    for (let distance = 0; ; distance += Math.ceil(size.height / 2)) {
      const free = around(frame, size, distance).filter(({ place }) => !taken.some((it) => overlaps(it, place)));
      const costs = free.map(({ place }, i) => costOf(place) + i * COSTS.laterChoice);
      const best = free[costs.indexOf(Math.min(...costs))];
      if (!best) continue;
      taken.push(best.place);
      return best;
    }
  });
}

/** The most natural place first. Away from the frame, only those that a straight line reaches. */
function around(frame: Region, size: Size, distance: number): Badge[] {
  const [right, bottom] = [frame.x + frame.width, frame.y + frame.height];
  const [left, above] = [frame.x - size.width - distance, frame.y - size.height - distance];
  const at = (x: number, y: number, leader?: Region): Badge => ({ place: { x, y, ...size }, leader });
  if (!distance) {
    const [endX, endY] = [right - size.width, bottom - size.height];
    return [
      ...[at(frame.x, above), at(left, frame.y), at(right, frame.y), at(frame.x, bottom)],
      ...[at(endX, above), at(endX, bottom), at(left, endY), at(right, endY)],
    ];
  }
  const [midX, midY] = [frame.x + (frame.width >> 1), frame.y + (frame.height >> 1)];
  const [x, y] = [midX - (size.width >> 1), midY - (size.height >> 1)];
  return [
    at(left, y, { x: frame.x - distance, y: midY, width: distance, height: 1 }),
    at(right + distance, y, { x: right, y: midY, width: distance, height: 1 }),
    at(x, above, { x: midX, y: frame.y - distance, width: 1, height: distance }),
    at(x, bottom + distance, { x: midX, y: bottom, width: 1, height: distance }),
  ];
}

export function overlaps(a: Region, b: Region): boolean {
  const shared = intersection(a, b);
  return Boolean(shared?.width && shared.height);
}

function isWithin({ x, y, width, height }: Region, picture: Size): boolean {
  return x >= 0 && y >= 0 && x + width <= picture.width && y + height <= picture.height;
}
