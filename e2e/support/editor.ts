import { expect, type Page } from "@playwright/test";

export class Editor {
  constructor(private readonly page: Page) {}

  get input() {
    return this.page.getByRole("textbox", { name: /YAML editor/ });
  }

  get source() {
    return this.page.getByRole("region", { name: "Source" });
  }

  get pane() {
    return this.page.getByRole("region", { name: "Preview" });
  }

  /** Replaces the text. Monaco would indent typed lines again, so it goes by the clipboard. */
  async paste(text: string) {
    await this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
    await this.input.press("ControlOrMeta+a");
    await this.input.press("ControlOrMeta+v");
    await expect(this.source.getByRole("button", { pressed: true })).toHaveAccessibleName(/edited/);
  }

  /** The whole text, of which Monaco renders only the lines in view. */
  async text(input = this.input) {
    await input.press("ControlOrMeta+a");
    await input.press("ControlOrMeta+c");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  preview() {
    return this.press("Preview");
  }

  press(button: string) {
    return this.pane.getByRole("button", { name: button, exact: true }).click();
  }

  async dropFile(name: string, text: string) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await this.input.dispatchEvent("dragover", { dataTransfer });
    await expect(this.page.getByText("Drop to open")).toBeVisible();
    await this.input.dispatchEvent("drop", { dataTransfer });
  }
}
