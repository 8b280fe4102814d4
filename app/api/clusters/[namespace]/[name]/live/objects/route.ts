import * as contract from "@/lib/contract/live";
import { route } from "@/lib/http/route";
import { listLiveObjects } from "@/lib/service/live";

export const GET = route(contract.listLiveObjects, listLiveObjects);
