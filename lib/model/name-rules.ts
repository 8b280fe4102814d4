/* What an API server takes as a name. */

const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
export const NAMESPACE_NAME_PATTERN = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const LABEL_PART = /^[A-Za-z0-9]([-.\w]{0,61}[A-Za-z0-9])?$/;

export function isNamespaceName(name: string): boolean {
  return NAMESPACE_NAME_PATTERN.test(name);
}

export function isSubdomain(name: string): boolean {
  return name.length <= 253 && name.split(".").every((part) => DNS_LABEL.test(part));
}

export function isLabelKey(key: string): boolean {
  const slash = key.indexOf("/");
  return (slash < 0 || isSubdomain(key.slice(0, slash))) && LABEL_PART.test(key.slice(slash + 1));
}

export function isLabelValue(value: string): boolean {
  return value === "" || LABEL_PART.test(value);
}
