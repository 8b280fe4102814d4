import clsx from "clsx";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Notice } from "@/components/ui/notice";
import { useConnection } from "@/lib/client/events";
import { listed } from "@/lib/client/wording";
import type { Session } from "@/lib/contract/session";
import { counted } from "@/lib/model/wording";

const STATES = {
  connecting: { word: "Connecting", dot: "ring ring-muted" },
  live: { word: "Live", dot: "bg-ok" },
  lost: { word: "Reconnecting", dot: "bg-bad" },
};

export function ConnectionState(): ReactNode {
  const { word, dot } = STATES[useConnection((connection) => connection.state)];
  return (
    <p
      role="status"
      aria-label="Connection"
      className="flex h-7 items-center gap-2 text-xs text-muted lg:px-2"
    >
      <span className="grid size-4 place-content-center">
        <span className={clsx("size-2 rounded-full", dot)} />
      </span>
      {word}
    </p>
  );
}

export function SimulationNote({ agents }: { agents: number }): ReactNode {
  const standIns = counted(agents, "agent");
  const others =
    agents > 0
      ? "Clusters with a simulated agent have no API server, and report whatever is delivered as running. The hub and the other members are real."
      : "The API servers, controllers and schedulers are real.";
  return (
    <p
      title={`Pods turn ready, but no container runs. ${others}`}
      className="flex min-h-7 items-center gap-2 text-xs text-muted lg:px-2"
    >
      <FlaskConical className="size-4 shrink-0" />
      <span className="max-md:sr-only">
        Kubelets {agents > 0 && `and ${standIns} `}are simulated
      </span>
    </p>
  );
}

/** Says so whenever the page below shows the past. */
export function StaleBanners({ stale }: { stale: Session["stale"] }): ReactNode {
  const connection = useConnection();
  if (connection.state === "lost") {
    return (
      <Notice banner tone="warn" title="The connection to Berth is lost">
        This page shows what was last seen, <Age time={connection.since} />. It will catch up by
        itself, and open any link that you follow meanwhile.
      </Notice>
    );
  }
  const [first] = stale;
  if (!first) return null;
  const kinds = listed({ items: stale.map(({ kind }) => kind), total: stale.length });
  return (
    <Notice banner tone="warn" title={`Berth cannot read ${kinds} from the hub`}>
      This page shows the last known data, from <Age time={first.since} />.{" "}
      <span className="text-muted">{first.message}</span>
    </Notice>
  );
}
