/** The fault that either transport gives for a message over `MAX_MESSAGE_BYTES`. */
export const OVERFLOWED = 'it sent a message over the limit of 64 MiB';
