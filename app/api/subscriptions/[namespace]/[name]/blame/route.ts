import * as contract from "@/lib/contract/provenance";
import { route } from "@/lib/http/route";
import { getBlame } from "@/lib/service/provenance";

export const GET = route(contract.getBlame, getBlame);
