import * as contract from "@/lib/contract/pod-rules";
import { route } from "@/lib/http/route";
import { listRules } from "@/lib/service/pod-rules";

export const GET = route(contract.listRules, listRules);
