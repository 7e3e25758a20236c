// Documents that are archives inside, told apart by the names of their parts.
import type { FileType } from './media.ts';

const OOXML = 'application/vnd.openxmlformats-officedocument';
const ODF = 'application/vnd.oasis.opendocument';

export const documentType = (label: string, mimeType: string): FileType => ({
  label,
  mimeType,
  remedy: 'Export it as a PDF, and give that.',
});

/** These state their type in their first entry. */
const DECLARED = [
  documentType('OpenDocument text', `${ODF}.text`),
  documentType('OpenDocument spreadsheet', `${ODF}.spreadsheet`),
  documentType('OpenDocument presentation', `${ODF}.presentation`),
  documentType('OpenDocument drawing', `${ODF}.graphics`),
  documentType('EPUB book', 'application/epub+zip'),
];

const BY_ENTRY: [RegExp, FileType][] = [
  [/^word\/document\d*\.xml$/, documentType('Word document', `${OOXML}.wordprocessingml.document`)],
  [/^xl\/workbook\.(xml|bin)$/, documentType('Excel workbook', `${OOXML}.spreadsheetml.sheet`)],
  [/^ppt\/presentation\.xml$/, documentType('PowerPoint presentation', `${OOXML}.presentationml.presentation`)],
  [/^visio\/document\.xml$/, documentType('Visio drawing', 'application/vnd.ms-visio.drawing')],
  [/\.fdseq$/, documentType('XPS document', 'application/oxps')],
  [/^Index\/Document\.iwa$/, documentType('Apple Pages, Numbers or Keynote document', 'application/x-iwork')],
];

const BY_STREAM: Record<string, FileType> = {
  WordDocument: documentType('Word 97-2003 document', 'application/msword'),
  Workbook: documentType('Excel 97-2003 workbook', 'application/vnd.ms-excel'),
  'PowerPoint Document': documentType('PowerPoint 97-2003 presentation', 'application/vnd.ms-powerpoint'),
  EncryptedPackage: documentType('password-protected Office document', 'application/x-ole-storage'),
};

const ZIP_END = 'PK\x05\x06';
const ZIP_END_BYTES = 22;
const ZIP_ENTRY_BYTES = 46;
const MAX_COMMENT_BYTES = 65_535;
const STREAM_ENTRY_BYTES = 128;

export function zipType(bytes: Buffer): FileType {
  const declaration = bytes.toString('latin1', 30, 160);
  const declared = DECLARED.find(
    ({ mimeType }) => declaration.startsWith('mimetype') && declaration.includes(mimeType),
  );
  if (declared) return declared;
  for (const name of entryNames(bytes)) {
    const known = BY_ENTRY.find(([pattern]) => pattern.test(name));
    if (known) return known[1];
  }
  return { label: 'ZIP archive', mimeType: 'application/zip', remedy: 'Unpack it, and give the pictures in it.' };
}

/** Office's format until 2007. A document's own stream is listed before those of the objects in it. */
export function compoundType(bytes: Buffer): FileType {
  const directory = bytes.length < 52 ? 0 : (bytes.readUInt32LE(48) + 1) * 2 ** bytes.readUInt16LE(30);
  for (let at = directory; at < bytes.length; at += STREAM_ENTRY_BYTES) {
    const name = bytes.toString('utf16le', at, at + (bytes[at + 64] ?? 0) - 2);
    if (Object.hasOwn(BY_STREAM, name)) return BY_STREAM[name] as FileType;
  }
  return documentType('Microsoft Office document or other compound file', 'application/x-ole-storage');
}

/** From the directory at the archive's end, so its head alone has none. */
function* entryNames(zip: Buffer): Generator<string> {
  const tail = zip.subarray(-ZIP_END_BYTES - MAX_COMMENT_BYTES);
  const end = tail.lastIndexOf(ZIP_END, -ZIP_END_BYTES, 'latin1');
  if (end < 0) return;
  for (let at = tail.readUInt32LE(end + 16); at + ZIP_ENTRY_BYTES <= zip.length; ) {
    const nameEnd = at + ZIP_ENTRY_BYTES + zip.readUInt16LE(at + 28);
    yield zip.toString('latin1', at + ZIP_ENTRY_BYTES, nameEnd);
    at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
}
