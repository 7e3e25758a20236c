/** What a person who is waiting gets to see. */
export type Progress =
  /** A line that stays on the screen. */
  | { type: 'notice'; text: string }
  /** A bar. With `done` equal to `total` it is finished. */
  | { type: 'progress'; label: string; done: number; total: number; unit: 'bytes' | 'items' };

export type OnProgress = (progress: Progress) => void;
