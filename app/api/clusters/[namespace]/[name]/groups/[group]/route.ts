import * as contract from "@/lib/contract/node-groups";
import { route } from "@/lib/http/route";
import { getGroup } from "@/lib/service/node-groups";

export const GET = route(contract.getGroup, getGroup);
