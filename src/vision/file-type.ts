// What a file is, judged by its first bytes.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
import { compoundType, documentType, zipType } from './office-type.ts';

export type Format = 'png' | 'jpeg' | 'gif' | 'webp' | 'heic' | 'avif' | 'tiff' | 'bmp' | 'ico' | 'svg' | 'pdf';

/** `format` or `demuxer` marks what we can open, and `foreign` a picture that we cannot. */
export interface FileType {
  label: string;
  mimeType: string;
  format?: Format;
  foreign?: true;
  /** For a video: ffmpeg's name for its container. */
  demuxer?: 'mov' | 'matroska' | 'avi';
  /** How to get a picture from a file that is none. */
  remedy?: string;
}

export const HEAD_BYTES = 8192;

const picture = (format: Format, label: string, mimeType = `image/${format}`): FileType => ({
  format,
  label,
  mimeType,
});
const foreign = (label: string, mimeType: string): FileType => ({ foreign: true, label, mimeType });
const video = (demuxer: FileType['demuxer'], subtype: string): FileType => ({
  demuxer,
  label: 'video',
  mimeType: `video/${subtype}`,
});

const PDF = picture('pdf', 'PDF', 'application/pdf');
export const HTML: FileType = { label: 'HTML page', mimeType: 'text/html' };
export const LFS_POINTER: FileType = { label: 'Git LFS pointer', mimeType: 'text/plain' };

/** Matched against the head as Latin-1, in order. Short signatures go on into the header, so "BMW" is no BMP. */
const SIGNATURES: [RegExp, FileType | ((bytes: Buffer) => FileType)][] = [
  [/^\x89PNG/, picture('png', 'PNG')],
  [/^\xff\xd8\xff/, picture('jpeg', 'JPEG')],
  [/^GIF8[79]a/, picture('gif', 'GIF')],
  [/^RIFF.{4}WEBP/s, picture('webp', 'WebP')],
  [/^\0.{3}ftyp(avi[fs]|m(if|sf)1(.{4}){1,8}avi[fs])/s, picture('avif', 'AVIF')],
  [/^\0.{3}ftyp(hei[cxms]|hev[cx]|m(if|sf)1)/s, picture('heic', 'HEIC')],
  [/^(II\*\0.{4}CR|IIRO|IIU\0|FUJIFILMCCD|\0.{3}ftypcrx)/s, foreign('camera raw', 'image/x-raw')],
  [/^(II[*+]\0|MM\0[*+])/, picture('tiff', 'TIFF')],
  [/^BM.{12}[\f(48@l|]\0\0\0/s, picture('bmp', 'BMP')],
  [/^\0\0\x01\0[^\0]\0.{3}[\0\xff]/s, picture('ico', 'ICO', 'image/x-icon')],
  [/^(\xef\xbb\xbf)?\s*%PDF-\d/, PDF],
  [/^(\xff\n|\0\0\0\fJXL )/, foreign('JPEG XL', 'image/jxl')],
  [/^(\0\0\0\fjP {2}|\xffO\xffQ)/, foreign('JPEG 2000', 'image/jp2')],
  [/^8BPS\0/, foreign('Photoshop', 'image/vnd.adobe.photoshop')],
  [/^\0.{3}ftypM4[ABP] /s, { label: 'sound file', mimeType: 'audio/mp4', remedy: 'mur does not hear sound.' }],
  [/^(\0.{3}(ftypqt|moov)|\0\0\0\x08wide|.{4}mdat\0)/s, video('mov', 'quicktime')],
  [/^\0.{3}ftyp/s, video('mov', 'mp4')],
  [/^\x1aE\xdf\xa3.{0,60}webm/s, video('matroska', 'webm')],
  [/^\x1aE\xdf\xa3/, video('matroska', 'x-matroska')],
  [/^RIFF.{4}AVI /s, video('avi', 'x-msvideo')],
  [/^PK(\x03\x04|\x05\x06)/, zipType],
  [/^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/, compoundType],
  [/^\{\\rtf1/, documentType('Rich Text document', 'text/rtf')],
  [/^%!PS/, documentType('PostScript file', 'text/x-postscript')],
  [/^AT&TFORM/, documentType('DjVu document', 'image/vnd.djvu')],
  [/^(\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a)/s, foreign('Windows metafile', 'image/emf')],
  [/^.{128}DICM\x02\0/s, foreign('DICOM', 'application/dicom')],
  [/^v\/1\x01/, foreign('OpenEXR', 'image/x-exr')],
  [/^\x1f\x8b/, { label: 'gzip archive', mimeType: 'application/gzip', remedy: 'Unpack it with gunzip first.' }],
  [/^version https:\/\/git-lfs/, LFS_POINTER],
];

/** What may stand before a document's first element: a byte order mark, declarations, comments and a doctype. */
const PROLOGUE = /\xef\xbb\xbf|\s+|<\?.*?\?>|<!--.*?-->|<!doctype [\w:]*svg[^>[]*(\[.*?\]\s*)?>/gisy;

/** `undefined` for text and for unknown data alike. */
export function sniff(bytes: Buffer): FileType | undefined {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const known = SIGNATURES.find(([signature]) => signature.test(head));
  if (known) return typeof known[1] === 'function' ? known[1](bytes) : known[1];
  if (isLatePdf(head, bytes)) return PDF;
  const root = (head.startsWith('\xff\xfe') ? bytes.toString('utf16le', 2, HEAD_BYTES) : head).replace(PROLOGUE, '');
  if (/^<([\w.-]+:)?svg[\s>]/.test(root)) return picture('svg', 'SVG', 'image/svg+xml');
  return /^<(!doctype html|html|head|body)[\s>]/i.test(root) ? HTML : undefined;
}

/** Viewers allow 1,024 bytes before the header. A text that quotes a PDF is not binary, and ends in its own way. */
function isLatePdf(head: string, bytes: Buffer): boolean {
  if (!/^.{1,1024}%PDF-\d\.\d\s+(%[^\r\n]*[\r\n]\s*){0,8}\d+\s+\d+\s+obj/s.test(head)) return false;
  return /[\0-\x08]|[\r\n]% ?[\x80-\xff]{4}/.test(head) || /%%EOF\s*$/.test(bytes.subarray(-32).toString('latin1'));
}

/** Documents and videos count. */
export function isPicture(type: FileType | undefined): boolean {
  return Boolean(type?.format ?? type?.foreign ?? type?.demuxer);
}

const STILLS = 'a?png|jpe?g|jfif|mpo|gif|webp|hei[cf]|hif|avif|tiff?|bmp|ico|svg|pdf|jxl|jp2|psd|dng|cr[23]|nef|arw';
const VIDEOS = 'mp4|m4v|mov|webm|mkv|avi';

export const PICTURE_EXTENSION = new RegExp(`\\.(${STILLS}|${VIDEOS})$`, 'i');
export const VIDEO_EXTENSION = new RegExp(`\\.(${VIDEOS})$`, 'i');

/** Whether a name promises a picture. It decides only what we look at; the bytes decide what that is. */
export function hasPictureName(name: string): boolean {
  return PICTURE_EXTENSION.test(name);
}

/** Pictures, and the office documents of which a model might also speak from the name alone. */
export const MEDIA_EXTENSION = new RegExp(PICTURE_EXTENSION.source.replace(')$', '|docx?|xlsx?|pptx?|od[tsp])$'), 'i');

export function hasMediaName(name: string): boolean {
  return MEDIA_EXTENSION.test(name);
}
