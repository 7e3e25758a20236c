// Gathers pages for the index, which takes many at once far quicker than one by one.
import { addDocuments, type DocumentEntry } from './file-index.ts';
import { addPages, type PageEntry } from './page-index.ts';

export const PAGES_A_WRITE = 64;
/** A search that is killed loses about this much work. */
const MAX_WAIT_MS = 250;

export class IndexWriter implements Disposable {
  readonly #pages: PageEntry[] = [];
  readonly #documents: DocumentEntry[] = [];
  #writtenAt = performance.now();

  addPage(page: PageEntry): void {
    if (this.#pages.push(page) === PAGES_A_WRITE) this.flush();
  }

  /** After all its pages. */
  addDocument(document: DocumentEntry): void {
    this.#documents.push(document);
    if (performance.now() - this.#writtenAt > MAX_WAIT_MS) this.flush();
  }

  flush(): void {
    if (this.#pages.length) addPages(this.#pages.splice(0));
    if (this.#documents.length) addDocuments(this.#documents.splice(0));
    this.#writtenAt = performance.now();
  }

  [Symbol.dispose](): void {
    this.flush();
  }
}
