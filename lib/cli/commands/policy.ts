import { type ApprovalPolicy, approvalPolicy } from "@/lib/model/kinds/history";
import { POLICY_MEANINGS } from "@/lib/model/wording";
import { getSession, setPolicy } from "@/lib/service/session";
import { requireConsent, show, willAsk } from "../confirm";
import { EXIT, type Exit } from "../exit";
import type { ConfirmFlags } from "../flags/common";
import { loadContext, withHub } from "../hub";
import { type Line, print, printJson, strong } from "../output/terminal";

export function policy(flags: ConfirmFlags, [text]: string[]): Promise<Exit> {
  const wanted = approvalPolicy.optional().parse(text);
  return withHub(flags, async ({ client }) => {
    const context = await loadContext(client);
    let inForce = getSession(context).policy;
    if (wanted && wanted !== inForce) {
      if (willAsk(flags)) show(flags, [meaningOf(wanted)]);
      await requireConsent(flags, `Switch the hub to ${wanted}?`);
      inForce = (await setPolicy(context, { policy: wanted })).policy;
    }
    if (!inForce) throw new Error("The hub's policy cannot be read.");
    if (flags.output === "json") printJson({ policy: inForce });
    else print([["The policy is ", ...meaningOf(inForce)]]);
    return EXIT.done;
  });
}

function meaningOf(name: ApprovalPolicy): Line {
  return [strong(name), `. ${POLICY_MEANINGS[name]}`];
}
