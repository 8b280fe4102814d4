/* Each function takes a URL's `hostname`, in which every way to write an address has become one. */

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Where clouds hand out a machine's own credentials. An IPv4 address inside an IPv6 one counts too. */
function isLinkLocal(hostname: string): boolean {
  return /^(169\.254(\.\d+){2}$|\[fe[89ab][\da-f]:|\[(::ffff:|::|64:ff9b::)a9fe:[\da-f]+\]|\[fd00:ec2::254\])/.test(
    hostname,
  );
}

/** Whether nobody on the network can read what is sent there. */
export function isPrivateChannel({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || isLoopback(hostname);
}

/** Why Berth does not go to an address that a user, a registry or a repository has named. */
export function barTo({ protocol, hostname }: URL): string | undefined {
  if (protocol !== "https:" && protocol !== "http:") return "it is not an HTTP address";
  return isLinkLocal(hostname) ? `${hostname} is a link-local address` : undefined;
}

/** The same, for an address that a name has resolved to. */
export function barToResolved(address: string): string | undefined {
  const bare = address.replace(/%.*/, "");
  return barTo(new URL(`http://${inBrackets(bare)}`));
}

/** A host as a URL has it: an IPv6 address is in brackets. */
export function inBrackets(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** A URL's `hostname` as a socket takes it. */
export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}
