/** Undefined for a text that is no JSON. The parser's own error would quote it, and it may hold a Secret. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function decodeJson(base64: string): unknown {
  return parseJson(Buffer.from(base64, "base64").toString());
}
