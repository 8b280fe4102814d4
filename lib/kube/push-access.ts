import type { Secret } from "@/lib/model/core-resources";

export interface PushAccess {
  server: string;
  token: string;
  ca?: string;
}

/** Reads the Secret with which the hub reaches a member. Undefined if a key is missing or wrong. */
export function pushAccessIn({ data = {} }: Secret): PushAccess | undefined {
  const text = (key: string): string =>
    Buffer.from(data[key] ?? "", "base64")
      .toString()
      .trim();
  const [server, token] = [text("apiserver-advertise-url"), text("token")];
  return token && URL.canParse(server)
    ? { server, token, ca: text("ca.crt") || undefined }
    : undefined;
}
