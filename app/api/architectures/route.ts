import * as contract from "@/lib/contract/architectures";
import { route } from "@/lib/http/route";
import { getArchitectures } from "@/lib/service/architectures";

export const GET = route(contract.getArchitectures, getArchitectures);
