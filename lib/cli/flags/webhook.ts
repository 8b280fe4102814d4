import { type Command, InvalidArgumentError, Option } from "commander";
import { barTo } from "@/lib/model/address";
import type { Settings } from "@/lib/reconcile/runtime";
import { UsageError } from "../exit";
import { listenAddress } from "./common";

export interface WebhookFlags {
  webhookListen?: { host: string; port: number };
  webhookUrl?: string;
  webhookService?: { namespace: string; name: string; port: number };
  rulesOptIn?: boolean;
}

function httpsUrl(text: string): string {
  if (/^https:\/\/[^?#@]+$/.test(text) && URL.canParse(text) && !barTo(new URL(text))) return text;
  throw new InvalidArgumentError(
    "It must be an https:// address that is not link-local, without a login or a query.",
  );
}

function service(text: string): WebhookFlags["webhookService"] {
  const [, namespace, name, port = "443"] =
    /^([a-z\d-]+)\/([a-z\d-]+)(?::(\d{1,5}))?$/.exec(text) ?? [];
  if (namespace && name && Number(port) >= 1 && Number(port) <= 65535)
    return { namespace, name, port: Number(port) };
  throw new InvalidArgumentError("It must be NAMESPACE/NAME or NAMESPACE/NAME:PORT.");
}

export function withWebhookOptions(command: Command): Command {
  return command
    .option(
      "--webhook-listen <host:port>",
      "where the pod webhook listens, once a member needs it (default: a free loopback port)",
      listenAddress,
    )
    .option("--webhook-url <url>", "the address by which members reach it", httpsUrl)
    .addOption(
      new Option(
        "--webhook-service <namespace/name[:port]>",
        "or the member's Service that leads to it",
      )
        .argParser(service)
        .conflicts("webhookUrl"),
    )
    .option("--rules-opt-in", "apply pod rules only in namespaces labelled kube-valet.io/enabled");
}

export function webhookSettingsOf(flags: WebhookFlags): Pick<Settings, "webhook" | "rulesOptIn"> {
  const { webhookListen: listen, webhookUrl: url, webhookService: service } = flags;
  if ((url ?? service) && !listen?.port)
    throw new UsageError(
      "An address for members needs a fixed port behind it: add --webhook-listen HOST:PORT.",
    );
  if (!url && !service && ["0.0.0.0", "::"].includes(listen?.host ?? ""))
    throw new UsageError(
      "Members cannot call that address: add --webhook-url or --webhook-service.",
    );
  return { webhook: { ...listen, url, service }, rulesOptIn: flags.rulesOptIn ?? false };
}
