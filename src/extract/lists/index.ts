// Lists of rows, such as `lines[description, price:number]`: reading one from a document, and checking one.
export { checkList, type Finding, type ListFindings } from './check.ts';
export { type ListDoubt, listDoubtText } from './doubt.ts';
export { type ListField, type ListRow, readList } from './read.ts';
