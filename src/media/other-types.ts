// The types that no kind opens. They are recognised so that the error can name them.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes

import { Unshowable, unsupported } from '../image/unshowable.ts';
import type { FileType } from './media.ts';

const foreign = (label: string, mimeType: string): FileType => ({ foreign: true, label, mimeType });

export const documentType = (label: string, mimeType: string, remedy = 'Export it as a PDF'): FileType => ({
  label,
  mimeType,
  remedy: `${remedy}, and give that.`,
});

const archiveType = (label: string, mimeType: string): FileType => ({
  label,
  mimeType,
  remedy: 'Unpack it, and give the files in it.',
});

export const FOREIGN_EXTENSIONS = ['jxl', 'jp2', 'psd', 'dng', 'cr2', 'cr3', 'nef', 'arw'];
export const OFFICE_EXTENSIONS = ['doc', 'xls', 'ppt'];
export const HTML: FileType = { label: 'HTML page', mimeType: 'text/html' };
export const LFS_POINTER: FileType = { label: 'Git LFS pointer', mimeType: 'text/plain' };

const COMPOUND = 'application/x-ole-storage';
export const LOCKED_DOCUMENT = documentType(
  'password-protected Office document',
  COMPOUND,
  'Save a copy without the password',
);

/** Office's formats until 2007 share one signature, and differ in the names of their streams. */
const BY_STREAM: Record<string, FileType> = {
  WordDocument: documentType('Word 97-2003 document', 'application/msword', 'Save it as .docx or PDF'),
  Workbook: documentType('Excel 97-2003 workbook', 'application/vnd.ms-excel', 'Save it as .xlsx or PDF'),
  'PowerPoint Document': documentType(
    'PowerPoint 97-2003 presentation',
    'application/vnd.ms-powerpoint',
    'Save it as .pptx or PDF',
  ),
  '__properties_version1.0': documentType('Outlook message', 'application/vnd.ms-outlook', 'Save it as .eml or PDF'),
  EncryptedPackage: LOCKED_DOCUMENT,
};

/** A document's own stream is named before those of the objects in it. */
function compoundType(bytes: Buffer): FileType {
  const [first] = Object.entries(BY_STREAM)
    .map(([name, type]) => ({ type, at: bytes.indexOf(`${name}\0`, 0, 'utf16le') }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return first?.type ?? documentType('Microsoft Office document or other compound file', COMPOUND);
}

const SIGNATURES: [RegExp, FileType | ((bytes: Buffer) => FileType)][] = [
  [/^(II\*\0.{4}CR|IIRO|IIU\0|FUJIFILMCCD|\0.{3}ftypcrx)/s, foreign('camera raw', 'image/x-raw')],
  [/^(\xff\n|\0\0\0\fJXL )/, foreign('JPEG XL', 'image/jxl')],
  [/^(\0\0\0\fjP {2}|\xffO\xffQ)/, foreign('JPEG 2000', 'image/jp2')],
  [/^8BPS\0/, foreign('Photoshop', 'image/vnd.adobe.photoshop')],
  [/^\0.{3}ftypM4[ABP] /s, { label: 'sound file', mimeType: 'audio/mp4', remedy: 'mur does not hear sound.' }],
  [/^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/, compoundType],
  [/^\{\\rtf1/, documentType('Rich Text document', 'text/rtf')],
  [/^%!PS/, documentType('PostScript file', 'text/x-postscript')],
  [/^AT&TFORM/, documentType('DjVu document', 'image/vnd.djvu')],
  [/^\x01\0\0\0.{36} EMF/s, foreign('EMF', 'image/emf')],
  [/^(\xd7\xcd\xc6\x9a|[\x01\x02]\0\t\0\0[\x01\x03])/, foreign('WMF', 'image/wmf')],
  [/^VCLMTF\x01/, foreign('SVM', 'image/x-svm')],
  [/^.{128}DICM\x02\0/s, foreign('DICOM', 'application/dicom')],
  [/^v\/1\x01/, foreign('OpenEXR', 'image/x-exr')],
  [/^\x1f\x8b/, { label: 'gzip archive', mimeType: 'application/gzip', remedy: 'Unpack it with gunzip first.' }],
  [/^7z\xbc\xaf\x27\x1c/, archiveType('7-Zip archive', 'application/x-7z-compressed')],
  [/^Rar!\x1a\x07/, archiveType('RAR archive', 'application/vnd.rar')],
  [/^\x78\x9f\x3e\x22/, documentType('Outlook winmail.dat file', 'application/ms-tnef', 'Ask for the mail as HTML')],
  [/^version https:\/\/git-lfs/, LFS_POINTER],
];

export function otherType(head: string, bytes: Buffer): FileType | undefined {
  const type = SIGNATURES.find(([signature]) => signature.test(head))?.[1];
  return typeof type === 'function' ? type(bytes) : type;
}

/** What may stand before a document's first element: a byte order mark, declarations, comments and a doctype. */
const PROLOGUE = /\xef\xbb\xbf|\s+|<\?.*?\?>|<!--.*?-->|<!doctype [\w:]*svg[^>[]*(\[.*?\]\s*)?>/gisy;

/** The head of an XML or HTML file, from its first element on. */
export function markupOf(head: string, bytes: Buffer): string {
  return (head.startsWith('\xff\xfe') ? bytes.toString('utf16le', 2, head.length) : head).replace(PROLOGUE, '');
}

/** Why bytes of no format that we open cannot be shown. */
export function whyNotAPicture(bytes: Buffer, type: FileType | undefined): Unshowable {
  const not = (detail: string): Unshowable => new Unshowable('not-an-image', detail);
  if (!bytes.length) return not('The file is empty. It may still be being written; if not, save it again.');
  if (type?.foreign) return unsupported(`${type.label} files`);
  if (type === LFS_POINTER) return not('This is a Git LFS pointer, not the picture. Run `git lfs pull` to get that.');
  if (type === HTML) return not('This is an HTML page, perhaps a sign-in or error page. Download the picture again.');
  if (type) {
    const { label, remedy = 'Take a picture out of it first.' } = type;
    return not(`This is ${/^[AEIOX]/.test(label) ? 'an' : 'a'} ${label}, not a picture. ${remedy}`);
  }
  return not('Its content is not a picture or document of any known type. If it is text, save it as UTF-8.');
}
