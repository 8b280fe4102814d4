export { RolloutList as default } from "@/components/rollouts/rollout-list";
