export { WhatIfPage as default } from "@/components/what-if/what-if-page";
