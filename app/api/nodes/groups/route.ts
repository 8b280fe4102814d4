import * as contract from "@/lib/contract/node-groups";
import { route } from "@/lib/http/route";
import { listGroups } from "@/lib/service/node-groups";

export const GET = route(contract.listGroups, listGroups);
