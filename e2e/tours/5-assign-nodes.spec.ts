import { navigate } from "../support/locators";
import { expect, test } from "../support/tour";

const GROUP = ["nodeassignmentgroup", "roles"];

function groupWith(...fields: string[]) {
  return `apiVersion: assignments.kube-valet.io/v1alpha1
kind: NodeAssignmentGroup
metadata:
  name: roles
spec:
  assignments:
    - ${["name: edge", ...fields].join("\n      ")}
`;
}

test.afterEach(({ fleet }) => fleet.kubectl("member-2", "delete", ...GROUP, "--ignore-not-found"));

test("Assign nodes", async ({ page, fleet, tour, expectFailure }) => {
  expectFailure(/policies\/previews|groups\//);
  const panel = page.getByRole("dialog");
  const write = (...fields: string[]) => panel.getByLabel("YAML").fill(groupWith(...fields));
  const labelled = () =>
    fleet.kubectl(
      "member-2",
      "get",
      "nodes",
      "-l",
      "nag.assignments.kube-valet.io/roles",
      "-oname",
    );
  const pools = page.getByRole("row", { name: /pools.*member-2/ });

  await tour.say(
    "Placement goes on below the cluster. A group gives shares of the nodes a role.",
    async () => {
      await navigate(page, "Nodes");
      await expect(pools).toContainText("1 of 1");
    },
  );

  await tour.say(
    "One node is kept for batch work. Pods are packed onto the fullest of the rest.",
    async () => {
      await pools.getByRole("link", { name: "pools" }).click();
      const general = page.getByRole("region", { name: "general" }).getByRole("listitem");
      await expect(general).toHaveCount(3);
      await expect(general.first()).toContainText(/% full.*Use/);
      await expect(page.getByRole("region", { name: "batch" })).toContainText("Taint NoSchedule");
      const edit = page.getByRole("link", { name: "Edit", exact: true });
      await expect(edit).toHaveAttribute("href", /NodeAssignmentGroup/);
      await tour.picture("nodes");
    },
  );

  await tour.say("Write a second group. A misspelt field is refused by name.", async () => {
    await page.getByRole("link", { name: "member-2", exact: true }).click();
    await page.getByRole("button", { name: "Group on this cluster…" }).click();
    await write("numDesird: 1");
    await expect(panel.getByRole("alert")).toContainText(/Line 8: Unknown field "numDesird"/);
  });

  await tour.say("The preview names the running pods that a taint would evict.", async () => {
    await write("numDesired: 6", "mode: LabelAndTaint", "taintEffect: NoExecute");
    await expect(panel.getByRole("alert")).toContainText(
      /evicts \d+ running pods.*shop\/storefront-/,
    );
  });

  await tour.say("One labelled node will do.", async () => {
    await write("numDesired: 1");
    await expect(panel.getByRole("table").getByRole("row")).toHaveCount(2);
    expect(await labelled()).toBe("");
  });

  await tour.say("Apply it, and the cluster's agent labels that node.", async () => {
    await panel.getByRole("button", { name: "Apply to member-2" }).click();
    await expect.poll(labelled).toMatch(/^node\/\S+$/);
    await page.getByRole("link", { name: "roles", exact: true }).click();
    await expect(page.getByRole("region", { name: "edge" }).getByRole("listitem")).toHaveCount(1);
  });

  await tour.say("Deleting the group takes its label off again.", async () => {
    await page.getByRole("button", { name: "Delete…" }).click();
    await expect(panel.getByRole("row", { name: /edge none/ })).toBeVisible();
  });
  await panel.getByRole("button", { name: "Delete from member-2" }).click();
  await expect(page.getByText("Not found", { exact: true })).toBeVisible();
  expect(await labelled()).toBe("");
});
