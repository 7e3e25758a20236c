/** The header by which an agent states the version of owner-api.ts that it speaks. */
export const VERSION_HEADER = 'mur-version';

/** Raise this whenever the routes or types of owner-api.ts change. */
export const OWNER_VERSION = '4';
