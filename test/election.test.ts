import { expect, onTestFinished, test, vi } from "vitest";
import { Election } from "@/lib/kube/election";
import { LEADER, leases } from "@/lib/kube/lease";
import { connect } from "@/lib/sandbox/access";
import { fleet } from "./support/fleet";
import { startProxy } from "./support/proxy";

async function candidate(identity: string, leaseMs: number, token = fleet.access.hub.token) {
  const proxy = await startProxy(fleet.access.hub);
  const client = connect({ ...proxy.access, token });
  const stop = new AbortController();
  const events = { onLead: vi.fn(), onDeposed: vi.fn(), onNews: vi.fn() };
  const election = new Election(client, { identity, leaseMs, signal: stop.signal, ...events });
  const resign = () => (stop.abort(), election.resign());
  onTestFinished(async () => {
    proxy.heal();
    await resign();
    await Promise.all([client.close(), proxy.close()]);
  });
  await election.start();
  return { election, proxy, resign, ...events };
}

test("a leader that is cut off stops before another begins, and learns that it is deposed", async () => {
  await fleet.hub.delete(leases, LEADER);
  const first = await candidate("first", 2000);
  const second = await candidate("second", 2000);
  let overlapped;
  second.onLead.mockImplementation(() => (overlapped ??= first.election.holds));
  expect(first.onLead).toHaveBeenCalled();

  first.proxy.fail(() => "drop");
  await expect.poll(() => overlapped).toBe(false);
  first.proxy.heal();
  await expect.poll(() => first.onDeposed).toHaveBeenCalledWith("second");
  await first.resign();
  expect((await fleet.hub.get(leases, LEADER)).spec.holderIdentity).toBe("second");
});

test("nobody waits for a leader that has resigned, or for an earlier process of its own name", async () => {
  const HOUR = 3_600_000;
  const first = await candidate("first", HOUR);
  expect((await candidate("second", HOUR)).election.holds).toBe(false);
  expect((await candidate("first", HOUR)).election.holds).toBe(true);
  await first.resign();
  expect((await candidate("third", HOUR)).election.holds).toBe(true);
});

test("a user who may not hold the Lease is told at the start", async () => {
  await expect(candidate("viewer", 2000, fleet.access.users.reviewer.token)).rejects.toThrow(
    /berth-controllers/,
  );
});
