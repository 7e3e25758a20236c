import readExif from 'exif-reader';
import { readHeader } from './native.ts';

/** As `YYYY-MM-DD`, by the camera's clock. */
export async function dayTaken(bytes: Buffer): Promise<string | undefined> {
  try {
    const { exif } = await readHeader(bytes);
    return exif && readExif(exif).Photo?.DateTimeOriginal?.toISOString().slice(0, 10);
  } catch {
    // Editors often damage EXIF, and the picture is good without it.
    return undefined;
  }
}
