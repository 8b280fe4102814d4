import { type KubeconfigChoice, kubeconfigConnection } from "@/lib/kube/connection";
import { messageOf } from "@/lib/model/errors";
import { dig } from "@/lib/model/object";

export function openKubeconfig(choice: KubeconfigChoice): ReturnType<typeof kubeconfigConnection> {
  return kubeconfigConnection(choice).catch((cause: unknown) => {
    throw new Error(`Cannot use the kubeconfig: ${kubeconfigMistake(cause)}`, { cause });
  });
}

/** The parser's own message shows the lines around a mistake, credentials included. */
function kubeconfigMistake(error: unknown): string {
  const line = dig(error, "mark", "line");
  if (typeof line === "number") return `Line ${line + 1} is not valid YAML.`;
  if (dig(error, "name") === "YAMLException") return "It is not one valid YAML document.";
  return error instanceof TypeError ? "It is empty, or not a kubeconfig." : messageOf(error);
}
