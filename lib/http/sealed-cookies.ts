import { parse, serialize } from "cookie";
import { EncryptJWT, errors, jwtDecrypt } from "jose";
import { refusal } from "@/lib/service/failures";

/** A browser keeps 4 KiB in a cookie, and Node reads 16 KiB of headers. */
const PART = { length: 3800, most: 3 };

/** Cookies that only Berth can read or make, and that any replica can. */
export class SealedCookies {
  private readonly prefix: string;
  private readonly options;

  constructor(
    private readonly origin: URL,
    private readonly key: () => Promise<Uint8Array>,
  ) {
    const secure = origin.protocol === "https:";
    // With this prefix, a browser takes the cookie from no sibling host. It shares cookies between ports.
    this.prefix = `${secure ? "__Host-" : ""}berth${origin.port && `-${origin.port}`}`;
    this.options = { httpOnly: true, sameSite: "lax", path: "/", secure } as const;
  }

  /** Resolves to Set-Cookie headers. */
  async write(name: string, value: object, seconds: number): Promise<string[]> {
    const sealed = await new EncryptJWT({ value })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .setAudience(this.audienceOf(name))
      .setExpirationTime(`${seconds}s`)
      .encrypt(await this.key());
    if (sealed.length > PART.length * PART.most)
      throw refusal("TooLarge", "Your token, or your list of groups, is too long for a session.");
    return this.partsOf(name).map((part, index) => {
      const text = sealed.slice(index * PART.length, (index + 1) * PART.length);
      return serialize(part, text, { ...this.options, maxAge: text ? seconds : 0 });
    });
  }

  /** Undefined for one that is missing, forged or expired. `expires` is in seconds. */
  async read<T>(name: string, header = ""): Promise<{ value: T; expires: number } | undefined> {
    const cookies = parse(header);
    const sealed = this.partsOf(name)
      .map((part) => cookies[part] ?? "")
      .join("");
    if (!sealed) return undefined;
    try {
      const { payload } = await jwtDecrypt<{ value: T }>(sealed, await this.key(), {
        audience: this.audienceOf(name),
        keyManagementAlgorithms: ["dir"],
        contentEncryptionAlgorithms: ["A256GCM"],
      });
      return { value: payload.value, expires: payload.exp ?? 0 };
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }

  clear(name: string): string[] {
    return this.partsOf(name).map((part) => serialize(part, "", { ...this.options, maxAge: 0 }));
  }

  private audienceOf(name: string): string {
    return `${this.origin.origin}/${name}`;
  }

  private partsOf(name: string): string[] {
    return Array.from({ length: PART.most }, (_, index) => `${this.prefix}-${name}-${index}`);
  }
}
