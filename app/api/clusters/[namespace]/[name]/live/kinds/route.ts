import * as contract from "@/lib/contract/live";
import { route } from "@/lib/http/route";
import { listLiveKinds } from "@/lib/service/live";

export const GET = route(contract.listLiveKinds, listLiveKinds);
