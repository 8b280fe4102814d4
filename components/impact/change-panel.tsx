import type { ReactNode } from "react";
import { lazyPanel } from "@/components/ui/lazy";
import type { Feed } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";
import type { SourceFile } from "@/lib/model/source";
import type { ConfirmationProps } from "./confirmation";

/** An action on any number of objects. The diffs are much code, and no part of a first screen. */
export const JointChange = lazyPanel(async () => (await import("./confirmation")).Confirmation);

interface ChangePanelProps extends Omit<ConfirmationProps, "request" | "subject"> {
  action: ConfirmationProps["request"]["action"];
  object: Feed;
  /** For applying: the object's text. */
  files?: SourceFile[];
  /** What to call the object, if its own name says little. */
  subject?: string;
}

/** The same for one object. */
export function ChangePanel({
  action,
  object,
  files,
  subject,
  ...props
}: ChangePanelProps): ReactNode {
  const request = { action, objects: [object], files };
  return <JointChange request={request} subject={() => subject ?? describe(object)} {...props} />;
}
