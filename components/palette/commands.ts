import { Cpu, Grid3x3, History, Keyboard, Link2, Plus } from "lucide-react";
import { chooseTheme, THEMES } from "@/components/shell/theme";
import { testerUrl } from "@/lib/client/pod-rules";
import { JOIN_PANEL, urls, withParams } from "@/lib/client/urls";
import type { Rights, Rule } from "@/lib/contract/access";
import type { Target } from "./target";

type Command = Target & { needs?: Rule };

/** Views that the navigation does not list. */
const VIEWS: Command[] = [
  { label: "Fleet map", aliases: "clusters", icon: Grid3x3, href: urls.fleetMap },
  { label: "Pod rules", icon: Cpu, href: urls.nodeRules, needs: "readFleet" },
  {
    label: "Architectures",
    aliases: "images arm64",
    icon: Cpu,
    href: urls.nodeArchitectures,
    needs: "readFleet",
  },
  { label: "Release history", icon: History, href: withParams(urls.approvals, { tab: "history" }) },
];

function creating(what: string, href: string, needs: Rule = "edit"): Command {
  return { label: `New ${what}`, aliases: "create add", icon: Plus, href, needs };
}

const ACTIONS: Command[] = [
  creating("Subscription", urls.newSubscription),
  creating("Globalization", urls.template("globalization")),
  creating("Localization", urls.template("localization")),
  creating("RolloutPolicy", urls.template("rollout")),
  creating("ManifestWork", urls.template("work"), "editWorks"),
  creating("Secret", urls.template("secret")),
  creating("node group", urls.template("group")),
  creating("pod rule", urls.template("rule")),
  {
    label: "Join a cluster",
    aliases: "new add",
    icon: Plus,
    href: withParams(urls.clusters, JOIN_PANEL),
    needs: "manageClusters",
  },
  { label: "Test a pod", icon: Cpu, href: testerUrl(), needs: "readFleet" },
  {
    label: "Copy the link to this view",
    aliases: "share url",
    icon: Link2,
    outcome: {
      done: "The link is copied.",
      task: async () => navigator.clipboard.writeText(location.href),
    },
  },
  ...THEMES.map(({ value, icon }) => ({
    label: `Use the ${value} theme`,
    aliases: "mode",
    icon,
    run: () => chooseTheme(value),
  })),
];

function allowed(commands: Command[], rights: Rights | undefined): Target[] {
  return commands.filter(({ needs }) => !needs || !rights?.denied[needs]);
}

export function otherViews(rights: Rights | undefined): Target[] {
  return allowed(VIEWS, rights);
}

export function actions(rights: Rights | undefined, onHelp: () => void): Target[] {
  const help = { label: "Keyboard shortcuts", aliases: "help", icon: Keyboard, run: onHelp };
  return [...allowed(ACTIONS, rights), help];
}
