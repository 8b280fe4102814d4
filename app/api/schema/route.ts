import * as contract from "@/lib/contract/changes";
import { route } from "@/lib/http/route";
import { getEditorSchema } from "@/lib/service/editor-schema";

export const GET = route(contract.getEditorSchema, getEditorSchema);
