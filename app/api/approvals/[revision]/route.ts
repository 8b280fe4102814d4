import * as contract from "@/lib/contract/overrides";
import { route } from "@/lib/http/route";
import { getApproval } from "@/lib/service/approvals";

export const GET = route(contract.getApproval, getApproval);
