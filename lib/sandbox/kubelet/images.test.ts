import { expect, test } from "vitest";
import { isBroken, soleArchitecture } from "./images";

test.each([
  ["nginx", undefined],
  ["registry.example:5000/shop/web:1.2", undefined],
  ["shop/amd64-emulator:1", undefined],
  ["amd64/nginx:1.27", "amd64"],
  ["docker.io/arm64v8/nginx", "arm64"],
  ["registry.example:5000/pause-arm64", "arm64"],
  ["shop/web:1.2-amd64", "amd64"],
  ["shop/web:arm64@sha256:0123", "arm64"],
])("%s runs only on %s", (image, architecture) => {
  expect(soleArchitecture(image)).toBe(architecture);
});

test.each([
  ["shop/web:crash", true],
  ["registry.example:5000/shop/web:1.2-crash@sha256:0123", true],
  ["shop/crash", false],
  ["shop/web:crash-fixed", false],
])("whether %s is broken: %s", (image, broken) => {
  expect(isBroken(image)).toBe(broken);
});
