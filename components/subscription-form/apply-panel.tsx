import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { storedInstead } from "@/lib/client/overtaken";
import { objects, urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { feedKey } from "@/lib/model/feed";

export interface Applying {
  target: Named;
  text: string;
  /** The stored text that this one is meant to replace. Empty for a new Subscription. */
  expected: string;
}

const OVERTAKEN = "This would replace a Subscription that you have not seen. Cancel to look at it.";

export function ApplyPanel(props: {
  of: Applying;
  onApplied: () => void;
  onClose: () => void;
}): ReactNode {
  const { target, text, expected } = props.of;
  const router = useRouter();
  const object = objects.subscription(target);
  return (
    <ChangePanel
      action="apply"
      object={object}
      files={[{ name: "subscription.yaml", text }]}
      veto={(preview) =>
        storedInstead(preview, feedKey(object), expected) === undefined ? undefined : OVERTAKEN
      }
      onDone={() => {
        props.onApplied();
        router.push(urls.subscription(target));
      }}
      onClose={props.onClose}
    />
  );
}
