import * as contract from "@/lib/contract/node-groups";
import { route } from "@/lib/http/route";
import { writePolicy } from "@/lib/service/member-policies";

export const POST = route(contract.writePolicy, writePolicy);
