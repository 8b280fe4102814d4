import * as contract from "@/lib/contract/maintenance";
import { route } from "@/lib/http/route";
import { rehearse } from "@/lib/service/maintenance";

export const POST = route(contract.rehearse, rehearse);
