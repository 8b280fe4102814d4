export { ClusterList as default } from "@/components/clusters/cluster-list";
