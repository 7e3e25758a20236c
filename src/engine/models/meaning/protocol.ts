// The engine's route for meaning: a JSON list of texts goes in, and their vectors come out as bytes, end to end.

export const MEANING_PATH = '/v1/meaning';
export const DIMENSIONS = 384;
/** A vector has the length 1, and each of its numbers is sent as one signed byte: the number times this. */
export const SCALE = 256;
