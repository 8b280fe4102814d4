import * as contract from "@/lib/contract/membership";
import { route } from "@/lib/http/route";
import { joinCluster } from "@/lib/service/join";

export const POST = route(contract.joinCluster, joinCluster);
