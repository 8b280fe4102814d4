import * as contract from "@/lib/contract/rollouts";
import { route } from "@/lib/http/route";
import { getRollout } from "@/lib/service/rollouts";

export const GET = route(contract.getRollout, getRollout);
