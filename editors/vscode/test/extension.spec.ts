// Real VS Code, with the packaged extension and its real model. Nothing here depends on the model's wording.
import { expect } from '@playwright/test';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { repository, test } from './session';

const vault = readFileSync(join(repository, 'testdata', 'example', 'Vault.sol'), 'utf8');

function contract(name: string): string {
  return `pragma solidity ^0.8.20;

contract ${name} {
    uint256 private fee;

    function setFee(uint256 newFee) external {
        fee = newFee;
    }
}
`;
}

function withoutComments(source: string): string {
  return source.replace(/^ *\/\/.*\r?\n/gm, '');
}

/** Returns the notice above a function, on one line. */
function noticeOf(source: string, name: string): string | undefined {
  const comment = new RegExp(`/// @notice (.*(?:\\n */// [^@].*)*)\\n *function ${name}\\(`).exec(source);
  return comment?.[1]?.replace(/\n *\/\/\/ +/g, ' ');
}

test('beside another Solidity extension', async ({ session, workbench, page }, { project }) => {
  const saved = () => session.read('src/Vault.sol');
  session.write('foundry.toml', '');
  session.write('src/Vault.sol', vault);
  session.write('src/Unopened.sol', contract('Unopened'));
  // If any of these were honoured, nothing would be drafted.
  const absent = join(session.home, 'absent');
  session.write('.vscode/settings.json', JSON.stringify({ 'solnotice.path': absent, 'solnotice.runtimePath': absent }));
  session.addNeighbour();
  await test.step('start', () => session.start(workbench, { trusted: true }));

  await test.step('diagnostics, coverage and inlay hints', async () => {
    await workbench.open('Vault.sol');
    await workbench.run('View: Close Primary Side Bar');
    await workbench.goTo(saved(), 'withdraw(');
    await expect(workbench.squiggles).toHaveCount(4);
    await expect(workbench.statusBar).toContainText('Notices 2/6');
    await expect(workbench.hints).toHaveCount(4);
  });

  await test.step('quick fix', async () => {
    const action = await workbench.quickFixes(/^Add notice/);
    await workbench.photograph(join(project.outputDir, 'vscode.png'), /function\sdeposit\(/, /function\sdepositOf\(/);
    const title = await action.locator('.title').innerText();
    await page.keyboard.press('Enter');
    await workbench.saveAll();
    expect(noticeOf(saved(), 'withdraw')).toBe(title.slice(title.indexOf(': ') + 2));
    await expect(workbench.statusBar).toContainText('Notices 3/6');
  });

  await test.step('ghost text', async () => {
    await workbench.goTo(saved(), 'function depositOf(');
    // The model is sure to go on from the first word of its own draft.
    const hint = await workbench.hints.filter({ hasText: 'depositOf' }).innerText();
    const typed = `${/:\s(\S+)/.exec(hint)?.[1]} `;
    await page.keyboard.press('Enter');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('End');
    await page.keyboard.type(`/// @notice ${typed}`);
    await expect(workbench.ghostText.first()).toBeVisible();
    await page.keyboard.press('Tab');
    await workbench.saveAll();
    expect(noticeOf(saved(), 'depositOf')).toMatch(new RegExp(`^${typed}\\S`));
    expect(withoutComments(saved())).toBe(withoutComments(vault));
  });

  await test.step('hover', async () => {
    await workbench.goTo(saved(), 'transferFrom(msg.sender');
    await expect(await workbench.hover()).toContainText(/Moves\samount\stokens\sfrom\smsg\.sender\sto\saddress\(this\)\./);
  });

  await test.step('check before deploy', async () => {
    await workbench.run('solnotice: Check Before Deploy');
    await expect(workbench.notifications).toContainText('checked 2 files');
    await expect(workbench.problems.filter({ hasText: 'Unopened.sol' })).toHaveCount(1);
    await expect(workbench.problems.filter({ hasText: 'setFee' })).toHaveCount(1);
    await expect(workbench.problems.filter({ hasText: 'setDepositLimit' })).toHaveCount(1);
    await workbench.run('View: Hide Panel');
  });

  await test.step('turn off inlay hints', async () => {
    await expect(workbench.hints.first()).toBeVisible();
    session.configure({ 'solnotice.inlayHints': false });
    await expect(workbench.hints).toHaveCount(0);
  });
});

test('alone, in Restricted Mode', async ({ session, workbench, page }) => {
  const names = ['Open', 'Second', 'Third'];
  const source = (name: string) => contract(name).replaceAll('\n', '\r\n');
  const saved = (name: string) => session.read(`src/${name}.sol`);
  const drafted = /\/\/\/ @notice \S/;
  session.write('foundry.toml', '');
  names.forEach((name) => session.write(`src/${name}.sol`, source(name)));
  await test.step('start', () => session.start(workbench, { trusted: false }));

  await test.step('diagnostic', async () => {
    await workbench.open('Open.sol');
    await expect(workbench.statusBar).toContainText('Restricted Mode');
    await expect(workbench.statusBar).toContainText('Solidity');
    await expect(workbench.squiggles).toHaveCount(1);
  });

  await test.step('a path that cannot be used', async () => {
    session.configure({ 'solnotice.path': 'bin/solnotice' });
    await expect(workbench.notifications).toContainText('solnotice.path must be an absolute path');
    await expect(workbench.statusBar.getByRole('button', { name: /solnotice is not running/ })).toBeVisible();
    await expect(workbench.squiggles).toHaveCount(0);
  });

  await test.step('an LLM is offered, and is sent nothing unasked', async () => {
    let requests = 0;
    const llm = createServer((_, response) => {
      requests++;
      response.writeHead(500).end();
    });
    await once(llm.listen(0, '127.0.0.1').unref(), 'listening');
    const url = `http://127.0.0.1:${(llm.address() as AddressInfo).port}/v1`;
    session.configure({ 'solnotice.llm.url': url, 'solnotice.llm.model': 'tiny-model' });
    await expect(workbench.squiggles).toHaveCount(1);
    await workbench.goTo(saved('Open'), 'setFee');
    await workbench.quickFixes(/tiny-model/);
    await page.keyboard.press('Escape');
    expect(requests).toBe(0);
    llm.close();
  });

  await test.step('restart, then document the file', async () => {
    await workbench.run('solnotice: Restart the Server');
    await workbench.run('solnotice: Document This File');
    await workbench.applyPreview(['Open.sol']);
    await workbench.saveAll();
    expect(saved('Open')).toMatch(drafted);
    expect(saved('Second')).toBe(source('Second'));
  });

  await test.step('document the workspace, keeping one file of two', async () => {
    await workbench.run('solnotice: Document the Workspace');
    await workbench.applyPreview(['Second.sol']);
    await workbench.saveAll();
    expect(saved('Second')).toMatch(drafted);
    expect(saved('Second')).toContain('// solnotice: draft');
    expect(withoutComments(saved('Second'))).toBe(source('Second'));
    expect(saved('Third')).toBe(source('Third'));
  });
});
