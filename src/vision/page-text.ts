/** The text that a file holds for one of its pages. */
export interface PageText {
  text: string;
}
