import { commitChange, previewChange } from "@/lib/contract/changes";
import type { Endpoint, InputOf, OutputOf } from "@/lib/contract/endpoint";
import { refusalIn } from "@/lib/contract/errors";
import { messageOf } from "@/lib/model/errors";
import { UsageError } from "./exit";

/** Where a change is previewed and made: in this process, or by a console. */
export interface Changes {
  preview(input: InputOf<typeof previewChange>): Promise<OutputOf<typeof previewChange>>;
  commit(input: InputOf<typeof commitChange>): Promise<OutputOf<typeof commitChange>>;
}

/** For a team, which may not read the whole hub. The kubeconfig's credentials are never sent there. */
export function changesThrough(url: URL): Changes {
  const token = process.env.BERTH_TOKEN?.trim() ?? "";
  // An HTTP client's own error would quote the header.
  if (!/^[\x21-\x7e]+$/.test(token))
    throw new UsageError("With --console, set BERTH_TOKEN to your Kubernetes token for the hub.");

  async function post<E extends Endpoint>({ path }: E, input: InputOf<E>): Promise<OutputOf<E>> {
    const response = await fetch(new URL(path, url), {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(input),
      redirect: "error",
    }).catch((error: Error) => {
      throw new Error(`${url.origin} does not answer: ${messageOf(error.cause ?? error)}`);
    });
    if (response.status === 401) throw new Error(`${url.origin} does not accept BERTH_TOKEN.`);
    if (!response.ok) throw await refusalIn(response);
    return (await response.json()) as OutputOf<E>;
  }

  return {
    preview: (input) => post(previewChange, input),
    commit: (input) => post(commitChange, input),
  };
}
