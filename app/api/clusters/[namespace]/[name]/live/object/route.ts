import * as contract from "@/lib/contract/live";
import { route } from "@/lib/http/route";
import { getLiveObject } from "@/lib/service/live";

export const GET = route(contract.getLiveObject, getLiveObject);
