import * as contract from "@/lib/contract/subscription-form";
import { route } from "@/lib/http/route";
import { previewPlacement } from "@/lib/service/subscription-form";

export const POST = route(contract.previewPlacement, previewPlacement);
