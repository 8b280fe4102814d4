import { whatIf as suppose } from "@/lib/service/what-if";
import { EXIT, type Exit, UsageError } from "../exit";
import type { HubFlags, OutputFlags, SuppositionFlag } from "../flags/common";
import { loadContext, withHub } from "../hub";
import { outlookLines } from "../output/outlook";
import { print, printJson } from "../output/terminal";
import { readSupposition } from "../suppositions";

interface WhatIfFlags extends HubFlags, OutputFlags {
  supposed: SuppositionFlag[];
}

export async function whatIf(flags: WhatIfFlags): Promise<Exit> {
  if (flags.supposed.length === 0) {
    throw new UsageError(
      "Suppose something, with --without, --taint, --label, --add, --scale or --rebalance.",
    );
  }
  const outlook = await withHub(flags, async (hub) => {
    const context = await loadContext(hub.client);
    const suppositions = await Promise.all(flags.supposed.map((one) => readSupposition(one, hub)));
    return suppose(context, { suppositions });
  });
  if (flags.output === "json") printJson(outlook);
  else print(outlookLines(outlook));
  return outlook.shortfalls.total > 0 ? EXIT.problems : EXIT.done;
}
