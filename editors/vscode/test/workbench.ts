import { expect, type Locator, type Page } from '@playwright/test';

/** What a user sees and does in VS Code. Everything that knows its markup is here. */
export class Workbench {
  readonly editor: Locator;
  readonly squiggles: Locator;
  readonly hints: Locator;
  readonly ghostText: Locator;
  readonly actions: Locator;
  readonly statusBar: Locator;
  readonly problems: Locator;
  readonly notifications: Locator;

  constructor(readonly page: Page) {
    this.editor = page.locator('.part.editor .editor-instance > .monaco-editor');
    this.squiggles = this.editor.locator('.squiggly-warning, .squiggly-error');
    this.hints = this.editor.locator('.view-line', { hasText: /draft(\s\(low\sconfidence\))?:\s/ });
    this.ghostText = this.editor.locator('.ghost-text-decoration, .ghost-text-decoration-preview');
    this.actions = page.locator('.action-widget .monaco-list-row.action');
    this.statusBar = page.locator('.part.statusbar');
    this.problems = page.locator('.markers-panel .monaco-list-row');
    this.notifications = page.locator('.notifications-toasts');
  }

  async signIn(address: string, password: string): Promise<void> {
    await this.page.request.post(`${address}/login`, { form: { password }, maxRedirects: 0 });
    await this.page.goto(address);
    await expect(this.page.getByRole('treeitem', { name: 'foundry.toml' })).toBeVisible();
  }

  async open(name: string): Promise<void> {
    await this.pick(name, name);
    await expect(this.page.locator('.tab.active', { hasText: name })).toBeVisible();
    await expect(this.editor.locator('.view-line').first()).toBeVisible();
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  /** Puts the cursor where a text starts in the active file, whose content is `saved`. */
  async goTo(saved: string, text: string): Promise<void> {
    expect(saved).toContain(text);
    const lines = saved.slice(0, saved.indexOf(text)).split('\n');
    const [line, column] = [lines.length, (lines.at(-1) ?? '').length + 1];
    await this.pick(`:${line}:${column}`, new RegExp(`line ${line}\\b`));
    await expect(this.statusBar).toContainText(`Ln ${line}, Col ${column}`);
  }

  /** Opens the quick fixes at the cursor. A change of diagnostics closes the menu, so it is asked for until it shows. */
  async quickFixes(title: RegExp): Promise<Locator> {
    const action = this.actions.filter({ hasText: title }).first();
    await expect(async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('ControlOrMeta+Period');
      await expect(action).toBeVisible({ timeout: 20_000 });
    }).toPass({ timeout: 300_000 });
    return action;
  }

  /** Returns the hover at the cursor. */
  async hover(): Promise<Locator> {
    await this.page.keyboard.press('ControlOrMeta+K');
    await this.page.keyboard.press('ControlOrMeta+I');
    return this.page.locator('.monaco-hover').filter({ visible: true });
  }

  /** Ticks every file in the refactor preview, and applies it. */
  async applyPreview(files: string[]): Promise<void> {
    const preview = this.page.locator('.bulk-edit-panel');
    for (const name of files) {
      await preview.locator('.monaco-list-row', { hasText: name }).first().locator('input').check();
    }
    await preview.getByRole('button', { name: 'Apply' }).click();
    await expect(preview.getByRole('button', { name: 'Apply' })).toBeHidden();
  }

  async saveAll(): Promise<void> {
    await expect(this.page.locator('.tab.dirty').first()).toBeVisible();
    await this.run('File: Save All Files');
    await expect(this.page.locator('.tab.dirty')).toHaveCount(0);
  }

  /** Photographs the editor from the line with one text to the line with another. */
  async photograph(path: string, from: RegExp, to: RegExp): Promise<void> {
    const line = (text: RegExp) => this.editor.locator('.view-line', { hasText: text }).boundingBox();
    const [editor, first, last] = await Promise.all([this.editor.boundingBox(), line(from), line(to)]);
    if (!editor || !first || !last) {
      throw new Error('the lines to photograph are not in view');
    }
    const [top, bottom] = [first.y - first.height, last.y + 3 * last.height];
    const scrollBar = 16;
    await this.page.screenshot({ path, clip: { x: editor.x, y: top, width: editor.width - scrollBar, height: bottom - top } });
  }

  // An extension's commands appear only once it is loaded, and an open list is not refreshed, so this asks again.
  private async pick(query: string, label: string | RegExp): Promise<void> {
    const widget = this.page.locator('.quick-input-widget');
    const row = widget.locator('.monaco-list-row', { hasText: label }).first();
    await expect(async () => {
      await this.page.keyboard.press('F1');
      await widget.locator('input.input').fill(query, { timeout: 20_000 });
      await row.click({ timeout: 20_000 });
    }).toPass({ timeout: 300_000 });
  }
}
