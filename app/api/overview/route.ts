import * as contract from "@/lib/contract/overview";
import { route } from "@/lib/http/route";
import { getOverview } from "@/lib/service/overview";

export const GET = route(contract.getOverview, getOverview);
