import * as contract from "@/lib/contract/works";
import { route } from "@/lib/http/route";
import { getManifest } from "@/lib/service/works";

export const GET = route(contract.getManifest, getManifest);
