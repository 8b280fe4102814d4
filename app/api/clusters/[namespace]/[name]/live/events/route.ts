import * as contract from "@/lib/contract/live";
import { route } from "@/lib/http/route";
import { listLiveEvents } from "@/lib/service/live";

export const GET = route(contract.listLiveEvents, listLiveEvents);
