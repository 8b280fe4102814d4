/* Not `btoa`, which refuses text beyond Latin-1, such as the comments in a bundle of certificates. */

export const base64 = (text: string): string => Buffer.from(text).toString("base64");

export const fromBase64 = (encoded: string): string => Buffer.from(encoded, "base64").toString();
