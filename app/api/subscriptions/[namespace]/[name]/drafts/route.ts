import * as contract from "@/lib/contract/provenance";
import { route } from "@/lib/http/route";
import { draftOverride } from "@/lib/service/drafts";

export const POST = route(contract.draftOverride, draftOverride);
