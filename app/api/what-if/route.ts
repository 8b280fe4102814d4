import * as contract from "@/lib/contract/placement";
import { route } from "@/lib/http/route";
import { whatIf } from "@/lib/service/what-if";

export const POST = route(contract.whatIf, whatIf);
