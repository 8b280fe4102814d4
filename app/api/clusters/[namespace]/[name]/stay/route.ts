import * as contract from "@/lib/contract/membership";
import { route } from "@/lib/http/route";
import { stayCluster } from "@/lib/service/leave";

export const POST = route(contract.stayCluster, stayCluster);
