import * as contract from "@/lib/contract/rollouts";
import { route } from "@/lib/http/route";
import { listRollouts } from "@/lib/service/rollouts";

export const GET = route(contract.listRollouts, listRollouts);
