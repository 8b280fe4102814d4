import { expect, type Locator, type Page } from "@playwright/test";

declare global {
  interface Window {
    clicksMade?: number;
  }
}

/** Someone who starts at the overview, and whose clicks the page itself counts. */
export class Operator {
  private searches = 0;

  constructor(
    private readonly page: Page,
    /** The overview of a large fleet cannot list everything. */
    readonly isFleetLarge: boolean,
  ) {}

  async start() {
    await this.page.goto("/");
    await expect(this.page.getByRole("region", { name: "Needs attention" })).toBeVisible();
    this.searches = 0;
    // A button that is pressed by keyboard counts too. Loading another address loses the count.
    await this.page.evaluate(() => {
      window.clicksMade = 0;
      const count = (event: Event) => void (event.isTrusted && window.clicksMade!++);
      document.addEventListener("click", count, { capture: true });
    });
  }

  /** Follows a link of the overview. In a large fleet, types the name into the palette instead. */
  async open(link: Locator, name: string) {
    if (!this.isFleetLarge) return link.click();
    await this.page.keyboard.press("ControlOrMeta+k");
    const palette = this.page.getByRole("dialog");
    await palette.getByRole("combobox").fill(name);
    await expect(palette.getByRole("option", { selected: true })).toContainText(name);
    await this.page.keyboard.press("Enter");
    await expect(this.page.getByRole("heading", { level: 1 })).toContainText(name);
    this.searches++;
  }

  /** Types into the page's filter, where the fleet has more rows than a screen. */
  async narrowTo(words: string) {
    if (this.isFleetLarge) await this.page.getByRole("searchbox").fill(words);
  }

  /** A jump by the palette stands for the click that it replaces, so both fleets have one count. */
  async hasClicked(times: number) {
    const clicks = await this.page.evaluate(() => window.clicksMade);
    expect(clicks! + this.searches, "clicks since the overview").toBe(times);
  }
}
