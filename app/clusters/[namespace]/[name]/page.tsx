export { ClusterPage as default } from "@/components/clusters/cluster-page";
