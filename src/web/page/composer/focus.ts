export const MESSAGE_ID = 'message';

/** Also where the focus goes when the button that has it is about to disappear. */
export function focusMessage(): void {
  document.getElementById(MESSAGE_ID)?.focus();
}
