// Apart from the profile, so that `look` need not build that schema.

export const DEFAULT_LIMITS = { max_steps: 100, turn_timeout_secs: 1800, max_queue: 256 };
