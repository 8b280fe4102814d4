/** Hands a text to the browser, as a file to keep. */
export function save({ name, text }: { name: string; text: string }): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
