import { newApp } from "../support/documents";
import { attention, fleetMatrix, inMatrix, navigate, pageStatus, row } from "../support/locators";
import { expect, test } from "../support/tour";

/** A silence is noticed with a heartbeat, and an API server takes a while to start. */
const SLOW = { timeout: 150_000 };

// The demo divides nothing onto member-3, so its own replicas stay where they are.
test.afterEach(async ({ fleet }) => {
  await fleet.patchCluster("member-3", { metadata: { annotations: { "berth.dev/outage": null } } });
  const isReady = async () =>
    (await fleet.cluster("member-3")).status.conditions.find(({ type }) => type === "Ready").status;
  await expect.poll(isReady, SLOW).toBe("True");
  await fleet.patchCluster("member-3", { spec: { taints: null } });
});

test("Lose a cluster", async ({ page, fleet, tour }) => {
  test.slow();
  const app = newApp("gateway");
  const on = (cluster: string) =>
    fleetMatrix(page).getByRole("link", { name: `${app.name} on ${cluster}` });
  const moves = page.getByRole("article", { name: app.name });

  await tour.say("The gateway has four replicas on member-1, and two on member-3.", async () => {
    await fleet.apply(app.deployment(), app.service, app.placed({ "member-1": 2, "member-3": 1 }));
    await expect(on("member-1")).toContainText(/Ready.*4\/4/);
    await expect(on("member-3")).toContainText(/Ready.*2\/2/);
    await on("member-3").scrollIntoViewIfNeeded();
  });

  await tour.say("The sandbox can take member-3 away. This kills its API server.", async () => {
    await inMatrix(page, "member-3").click();
    await page.getByRole("button", { name: "Take it away" }).click();
    await expect(page.getByText("This is a rehearsal")).toBeVisible();
  });

  await tour.say(
    "Its apps turn Unknown: not healthy, and not gone. Nothing is deleted.",
    async () => {
      await navigate(page, "Overview");
      await expect(on("member-3")).toContainText(/Unknown.*\?\/2/, SLOW);
      await expect(attention(page, /^A cluster (is unreachable|has fallen silent)/)).toContainText(
        "member-3",
      );
    },
  );

  await tour.say(
    "After five minutes of silence, its replicas would fail over by themselves.",
    async () => {
      await inMatrix(page, "member-3").click();
      await expect(pageStatus(page)).toHaveText("Unknown");
      await expect(page.getByText("from the last contact")).toContainText("ago");
      const placed = page.getByRole("table", { name: "Placed here" });
      await expect(row(placed, "payments/checkout")).toContainText("Unknown");
      await expect(page.getByText("A failover is pending")).toBeVisible();
      await tour.picture("failover");
    },
  );

  await tour.say("You need not wait. Like every change, this one is previewed.", async () => {
    await page.getByRole("button", { name: "Fail over now…" }).click();
    await expect(row(moves, "member-1")).toContainText("4 → 6");
    expect(await fleet.replicas(app.name, "member-1")).toEqual([4]);
  });

  await tour.say("Now member-1 runs all six.", async () => {
    await page
      .getByRole("dialog")
      .getByRole("button", { name: /^Fail over/ })
      .click();
    await expect(page.getByText("It has been failed over")).toBeVisible();
    await expect(row(page.getByRole("table", { name: "Failover" }), app.name)).toContainText(
      "Moved",
    );
    await expect
      .poll(() => fleet.deployed("member-1", app.name, ".status.readyReplicas"))
      .toBe("6");
  });

  await tour.say(
    "When member-3 is back and has stayed ready for 30 seconds, it gets its share again.",
    async () => {
      await page.getByRole("button", { name: "End the rehearsal" }).click();
      await expect(pageStatus(page)).toHaveText("Ready", SLOW);
      await expect.poll(() => fleet.replicas(app.name, "member-3")).toEqual([2]);
    },
  );
});
