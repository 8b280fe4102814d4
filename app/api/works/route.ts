import * as contract from "@/lib/contract/works";
import { route } from "@/lib/http/route";
import { listWorks } from "@/lib/service/works";

export const GET = route(contract.listWorks, listWorks);
