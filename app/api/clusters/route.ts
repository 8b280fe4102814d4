import * as contract from "@/lib/contract/clusters";
import { route } from "@/lib/http/route";
import { listClusters } from "@/lib/service/clusters";

export const GET = route(contract.listClusters, listClusters);
