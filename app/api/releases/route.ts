import * as contract from "@/lib/contract/history";
import { route } from "@/lib/http/route";
import { listReleases } from "@/lib/service/history";

export const GET = route(contract.listReleases, listReleases);
