import * as contract from "@/lib/contract/membership";
import { route } from "@/lib/http/route";
import { leaveCluster, previewLeave } from "@/lib/service/leave";

export const GET = route(contract.previewLeave, previewLeave);
export const POST = route(contract.leaveCluster, leaveCluster);
