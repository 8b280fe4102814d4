import * as contract from "@/lib/contract/fleet-map";
import { route } from "@/lib/http/route";
import { getFleetMap } from "@/lib/service/fleet-map";

export const GET = route(contract.getFleetMap, getFleetMap);
