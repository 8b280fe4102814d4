export { ForeignPage as default } from "@/components/foreign/foreign-page";
