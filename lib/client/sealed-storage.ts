const NONCE_BYTES = 12;
const CIPHER = "AES-GCM";

/** One entry of a browser's storage, which is unreadable without the key. */
export class SealedStorage {
  /** Counts writes and clearings, so that one which is overtaken while it encrypts stores nothing. */
  private turn = 0;

  constructor(
    private readonly storage: () => Pick<Storage, "getItem" | "setItem" | "removeItem">,
    private readonly name: string,
    /** 32 bytes, in base64. It is asked for only when there is something to seal or to open. */
    private readonly secret: () => Promise<string>,
  ) {}

  /** Undefined if there is nothing, or nothing that this key opens. Rejects if the key cannot be had. */
  async read(): Promise<string | undefined> {
    const sealed = this.storage().getItem(this.name);
    if (!sealed) return undefined;
    const key = await this.key();
    try {
      const bytes = fromBase64(sealed);
      const cipher = { name: CIPHER, iv: bytes.subarray(0, NONCE_BYTES) };
      const plain = await crypto.subtle.decrypt(cipher, key, bytes.subarray(NONCE_BYTES));
      return new TextDecoder().decode(plain);
    } catch {
      return undefined;
    }
  }

  async write(text: string): Promise<void> {
    const turn = ++this.turn;
    const key = await this.key();
    const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
    const plain = new TextEncoder().encode(text);
    const sealed = await crypto.subtle.encrypt({ name: CIPHER, iv }, key, plain);
    if (turn !== this.turn) return;
    // If there is no room, an older text must not come back in this one's place.
    this.clear();
    this.storage().setItem(this.name, btoa(toBinary(iv) + toBinary(new Uint8Array(sealed))));
  }

  clear(): void {
    this.turn++;
    this.storage().removeItem(this.name);
  }

  private async key(): Promise<CryptoKey> {
    const bytes = fromBase64(await this.secret());
    return crypto.subtle.importKey("raw", bytes, CIPHER, false, ["encrypt", "decrypt"]);
  }
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** In pieces, since a call takes only so many arguments. */
function toBinary(bytes: Uint8Array): string {
  const piece = 8192;
  let text = "";
  for (let at = 0; at < bytes.length; at += piece)
    text += String.fromCharCode(...bytes.subarray(at, at + piece));
  return text;
}
