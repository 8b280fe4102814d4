// Of the whole package, only this is bundled. The rest takes most of a second and 75 MB to load.
export { KubeConfig } from "@kubernetes/client-node/dist/config.js";
