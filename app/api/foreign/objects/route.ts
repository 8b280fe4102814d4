import * as contract from "@/lib/contract/foreign";
import { route } from "@/lib/http/route";
import { listForeignObjects } from "@/lib/service/foreign";

export const GET = route(contract.listForeignObjects, listForeignObjects);
