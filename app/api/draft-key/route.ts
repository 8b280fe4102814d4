import * as contract from "@/lib/contract/session";
import { route } from "@/lib/http/route";
import { getDraftKey } from "@/lib/service/session";

export const GET = route(contract.getDraftKey, getDraftKey);
