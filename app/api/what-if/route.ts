import * as contract from "@/lib/contract/placement";
import { route } from "@/lib/http/route";
import { whatIf } from "@/lib/service/placement";

export const POST = route(contract.whatIf, whatIf);
