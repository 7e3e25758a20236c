// The time by which retention goes. A clock that is wrong for a while must not delete what is still recent.

/** How many times faster than real time it catches up. The monotonic clock stands still while a machine sleeps. */
const CATCH_UP = 4;

/** Follows the system's clock, but takes a jump ahead only bit by bit. */
export function steadyClock(): () => number {
  let [time, readAt] = [Date.now(), performance.now()];
  return () => {
    const elapsed = performance.now() - readAt;
    readAt += elapsed;
    // A clock that was turned back counts at once, and so does its return.
    time = Math.max(time, Math.min(Date.now(), time + CATCH_UP * elapsed));
    return Math.min(time, Date.now());
  };
}
