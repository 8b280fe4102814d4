import * as contract from "@/lib/contract/pod-rules";
import { route } from "@/lib/http/route";
import { getPodTrail } from "@/lib/service/pod-trail";

export const GET = route(contract.getPodTrail, getPodTrail);
