import { type Command, InvalidArgumentError, Option } from "commander";
import { isPrivateChannel } from "@/lib/model/address";

export const DEFAULT_PORT = 7420;
export const SUBSCRIPTION_FORMS = "NAME, NAMESPACE/NAME or sub/NAME";

export interface HubFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
}

export interface MemberFlags {
  memberKubeconfig?: string;
  memberContext?: string;
}

export interface OutputFlags {
  output?: "text" | "json";
}

/** For commands that show what they will do, and then do it. */
export interface ConfirmFlags extends HubFlags, OutputFlags {
  summary?: boolean;
  yes?: boolean;
}

export interface WaitFlags {
  wait?: boolean;
  timeout?: string;
}

export interface FileFlags {
  filename?: string[];
  console?: URL;
}

/** One flag of `what-if`, as it was typed. */
export interface SuppositionFlag {
  name: "without" | "taint" | "label" | "add" | "scale" | "rebalance";
  text: string;
}

export function hubOptions(): Option[] {
  return [
    new Option("--kubeconfig <file>", "the kubeconfig (default: KUBECONFIG, or ~/.kube/config)"),
    new Option("--context <name>", "the hub's context in it (default: the current one)"),
    new Option("-n, --namespace <name>", "for objects that name none (default: the context's)"),
  ];
}

export function withHubOptions(command: Command): Command {
  for (const option of hubOptions()) command.addOption(option);
  return command;
}

export function outputOption(): Option {
  const help = "json prints only JSON on standard output";
  return new Option("-o, --output <format>", help).choices(["text", "json"]);
}

export function filesOption(): Option {
  const help = "YAML or JSON: a file, a folder, or - for standard input; repeatable";
  return new Option("-f, --filename <path...>", help);
}

/** It repeats, rather than taking several words, so that it cannot swallow an argument. */
export function clustersOption(help: string): Option {
  const collect = (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text.split(","),
  ];
  return new Option("--cluster <name>", `${help}; repeatable`).argParser(collect);
}

export function summaryOption(): Option {
  return new Option("--summary", "leave out the objects and their diffs");
}

export function yesOption(): Option {
  return new Option("-y, --yes", "do not ask (without a terminal, nothing is asked anyway)");
}

export function portOption(): Option {
  const help = `the console's port; 0 picks a free one (default: ${DEFAULT_PORT} if it is free)`;
  return new Option("--port <port>", help).argParser(wholeNumber(0, 65535));
}

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  const range = most === Infinity ? `${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    const number = /^\d+$/.test(text) ? Number(text) : NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export function secureUrl(text: string): URL {
  const url = /^https?:\/\/[^?#@]+$/.test(text) && URL.canParse(text) && new URL(text);
  if (url && isPrivateChannel(url)) return url;
  throw new InvalidArgumentError("It must be an https:// address without a login or a query.");
}

export function origin(text: string): URL {
  const url = secureUrl(text);
  if (url.pathname === "/") return url;
  throw new InvalidArgumentError("It must have no path: Berth needs a host name of its own.");
}

export function consoleOption(): Option {
  const help = "go through this console, as the holder of BERTH_TOKEN; for members of a team";
  return new Option("--console <url>", help)
    .argParser(origin)
    .conflicts(["kubeconfig", "context", "offline", "wait", "timeout"]);
}

export function listenAddress(text: string): { host: string; port: number } {
  const [, v6, host = v6, port] = /^(?:\[([\da-f:]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(text) ?? [];
  if (host && Number(port) <= 65535) return { host, port: Number(port) };
  throw new InvalidArgumentError("It must be HOST:PORT, such as 0.0.0.0:8443.");
}
