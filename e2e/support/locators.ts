import { expect, type Locator, type Page } from "@playwright/test";

export function navigate(page: Page, section: string) {
  return page
    .getByRole("navigation", { name: "Main" })
    .getByRole("link", { name: section })
    .click();
}

/** The state beside a page's title. */
export function pageStatus(page: Page) {
  return page.getByRole("status", { name: "Status", exact: true });
}

export function row(within: Page | Locator, name: string | RegExp) {
  return within.getByRole("row").filter({ hasText: name });
}

/** One cause in the overview's triage. An object may be listed under several at once. */
export function attention(page: Page, cause: string | RegExp) {
  return page.getByRole("region", { name: "Needs attention" }).getByRole("group", { name: cause });
}

/** The overview's table of apps and clusters. */
export function fleetMatrix(page: Page) {
  return page.getByRole("table", { name: "Subscriptions by cluster" });
}

/** An app or a cluster there. On a slow machine, the triage above it may link to it too. */
export function inMatrix(page: Page, name: string) {
  return fleetMatrix(page).getByRole("link", { name, exact: true });
}

/** An entry of the list beside a delivered object. */
export function changedField(page: Page, path: string) {
  return page
    .getByRole("list", { name: "Fields that differ from the feed" })
    .getByRole("listitem")
    .filter({ hasText: path });
}

/** A cell of a Subscription's matrix, for an object in the default namespace. */
export function cell(page: Page, kind: string, name: string, cluster: string) {
  return page
    .getByRole("table", { name: "Feeds by cluster" })
    .getByRole("link", { name: `${kind} default/${name} on ${cluster}` });
}

/** Headless tabs are never hidden, so the page is told that it is. It then stops listening. */
export function setHidden(page: Page, hidden: boolean) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

/** Opens the waiting revision of an override that reaches two clusters. */
export async function review(page: Page, name: string) {
  if (!page.url().endsWith("/approvals")) await page.goto("/approvals");
  await row(page, name).getByRole("link", { name: "Review" }).click();
  await expect(page.getByRole("button", { name: "Approve for 2 clusters" })).toBeEnabled();
}

export async function reloadOnceKept(page: Page) {
  await expect(page.getByText("Draft kept in this tab")).toHaveAttribute("aria-busy", "false");
  await page.reload();
}
