import * as contract from "@/lib/contract/overrides";
import { route } from "@/lib/http/route";
import { getOverride } from "@/lib/service/overrides";

export const GET = route(contract.getOverride, getOverride);
