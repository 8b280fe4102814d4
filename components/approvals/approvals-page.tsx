"use client";

import type { ReactNode } from "react";
import { ReleaseList } from "@/components/history/releases";
import { Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/lib/client/url-state";
import { ApprovalList } from "./approval-list";
import { Policy } from "./policy";

const TABS = [
  { value: "", label: "Waiting" },
  { value: "history", label: "History" },
];

export function ApprovalsPage(): ReactNode {
  const List = useUrlState().get("tab") === "history" ? ReleaseList : ApprovalList;
  return (
    <List
      title="Approvals"
      actions={<Policy />}
      tabs={<Tabs label="Views" param="tab" options={TABS} />}
    />
  );
}
