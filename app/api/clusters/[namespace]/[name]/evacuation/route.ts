import * as contract from "@/lib/contract/maintenance";
import { route } from "@/lib/http/route";
import { getEvacuation } from "@/lib/service/evacuation";

export const GET = route(contract.getEvacuation, getEvacuation);
