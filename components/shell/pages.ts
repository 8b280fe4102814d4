import {
  Boxes,
  Cpu,
  FileCode,
  Split,
  History,
  Inbox,
  Layers,
  Package,
  LayoutGrid,
  Server,
  SquarePen,
  Workflow,
} from "lucide-react";
import { urls } from "@/lib/client/urls";

/** The console's sections, in the order of the navigation. */
export const PAGES = {
  overview: { label: "Overview", href: urls.overview, icon: LayoutGrid },
  subscriptions: { label: "Subscriptions", href: urls.subscriptions, icon: Boxes },
  rollouts: { label: "Rollouts", href: urls.rollouts, icon: Workflow },
  works: { label: "ManifestWorks", href: urls.works, icon: Package },
  clusters: { label: "Clusters", href: urls.clusters, icon: Server },
  nodes: { label: "Nodes", href: urls.nodes, icon: Cpu },
  feeds: { label: "Feeds", href: urls.feeds, icon: FileCode },
  overrides: { label: "Overrides", href: urls.overrides, icon: Layers },
  approvals: { label: "Approvals", href: urls.approvals, icon: Inbox },
  activity: { label: "Activity", href: urls.activity, icon: History },
  whatIf: { label: "What if", href: urls.whatIf, icon: Split },
  editor: { label: "Editor", href: urls.editor, icon: SquarePen },
};
