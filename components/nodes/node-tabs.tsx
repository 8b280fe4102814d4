import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { TAB_BAR, tabStyle } from "@/components/ui/tabs";
import { urls } from "@/lib/client/urls";

const TABS = [
  { label: "Groups", href: urls.nodes },
  { label: "Rules", href: urls.nodeRules },
  { label: "Architectures", href: urls.nodeArchitectures },
];

/** The bar of each page under Nodes. */
export function NodeTabs(): ReactNode {
  const path = usePathname();
  const chosen = TABS.findLast(({ href }) => path.startsWith(href));
  return (
    <nav aria-label="Views of nodes" className={`${TAB_BAR} gutter`}>
      {TABS.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={tab === chosen ? "page" : undefined}
          className={tabStyle(tab === chosen)}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
