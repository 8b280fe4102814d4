export { MapPage as default } from "@/components/fleet-map/map-page";
