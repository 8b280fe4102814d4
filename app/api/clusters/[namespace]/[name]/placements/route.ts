import * as contract from "@/lib/contract/clusters";
import { route } from "@/lib/http/route";
import { listPlacements } from "@/lib/service/clusters";

export const GET = route(contract.listPlacements, listPlacements);
