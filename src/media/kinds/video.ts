// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
import { VIDEO_LIMIT } from '../../image/limits.ts';
import type { FileType, MediaKind } from '../media.ts';

interface VideoType extends FileType {
  signature: RegExp;
  /** ffmpeg's name for the container. */
  demuxer: 'mov' | 'matroska' | 'avi';
}

function type(name: string, subtype: string, demuxer: VideoType['demuxer'], signature: RegExp): VideoType {
  const names = { label: 'video', name, mimeType: `video/${subtype}`, extensions: [name.toLowerCase()] };
  return { ...names, diskLimit: VIDEO_LIMIT, demuxer, signature };
}

const TYPES: VideoType[] = [
  // Canon's raw files and sound files have the same container.
  { ...type('MP4', 'mp4', 'mov', /^\0.{3}ftyp(?!qt|crx|M4[ABP] )/s), extensions: ['mp4', 'm4v'] },
  type('MOV', 'quicktime', 'mov', /^(\0.{3}(ftypqt|moov)|\0\0\0\x08wide|.{4}mdat\0)/s),
  type('WebM', 'webm', 'matroska', /^\x1aE\xdf\xa3.{0,60}webm/s),
  type('MKV', 'x-matroska', 'matroska', /^\x1aE\xdf\xa3/),
  type('AVI', 'x-msvideo', 'avi', /^RIFF.{4}AVI /s),
];

export const video: MediaKind<VideoType> = {
  types: TYPES,
  shownAs: 'video',
  sniff: (head) => TYPES.find(({ signature }) => signature.test(head)),
  open: async ({ type: { demuxer }, content }) => ({
    video: async (signal) => (await import('../video/movie.ts')).openMovie({ content, demuxer }, signal),
  }),
};
