import * as contract from "@/lib/contract/clusters";
import { route } from "@/lib/http/route";
import { getCluster } from "@/lib/service/clusters";

export const GET = route(contract.getCluster, getCluster);
