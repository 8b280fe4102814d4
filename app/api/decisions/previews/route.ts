import * as contract from "@/lib/contract/overrides";
import { route } from "@/lib/http/route";
import { previewDecision } from "@/lib/service/decisions";

export const POST = route(contract.previewDecision, previewDecision);
