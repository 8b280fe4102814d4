import * as contract from "@/lib/contract/rollouts";
import { route } from "@/lib/http/route";
import { actOnRollout } from "@/lib/service/rollout-actions";

export const POST = route(contract.actOnRollout, actOnRollout);
