import * as contract from "@/lib/contract/foreign";
import { route } from "@/lib/http/route";
import { listForeignKinds } from "@/lib/service/foreign";

export const GET = route(contract.listForeignKinds, listForeignKinds);
