import * as contract from "@/lib/contract/clusters";
import { route } from "@/lib/http/route";
import { listNodes } from "@/lib/service/clusters";

export const GET = route(contract.listNodes, listNodes);
