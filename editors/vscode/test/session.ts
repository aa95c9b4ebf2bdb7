import { test as base } from '@playwright/test';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { Workbench } from './workbench';

export const repository = join(__dirname, '..', '..', '..');

const codeServer = join(repository, '.tools', 'vscode');
const vsix = join(process.env.VSIX_FOLDER ?? join(repository, 'dist'), `solnotice-${process.platform}-${process.arch}.vsix`);

const quietEditor = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.folding': false,
  'editor.stickyScroll.enabled': false,
  'editor.fontFamily': 'DejaVu Sans Mono, monospace',
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
};

// code-server's own flags do not reach the built-in extensions.
const offline = {
  'telemetry.telemetryLevel': 'off',
  'workbench.enableExperiments': false,
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
};

/** A user's machine with the packaged extension installed, and nothing of the checkout in reach. */
class Session {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'solnotice-')));
  private readonly project = join(this.home, 'my vault');
  private readonly password = randomUUID();
  private stopServer: (() => Promise<unknown>) | undefined;

  write(name: string, text: string): void {
    write(join(this.project, name), text);
  }

  read(name: string): string {
    return readFileSync(join(this.project, name), 'utf8');
  }

  /** Replaces the settings of the machine, where a user would put the machine-scoped ones. */
  configure(settings: Record<string, unknown>): void {
    write(join(this.home, 'data', 'Machine', 'settings.json'), JSON.stringify({ ...offline, ...settings }));
  }

  /** Adds an extension that registers Solidity. Call it before `start`. */
  addNeighbour(): void {
    cpSync(join(__dirname, 'neighbour'), join(this.home, 'extensions', 'neighbour'), { recursive: true });
  }

  async start(workbench: Workbench, options: { trusted: boolean }): Promise<void> {
    for (const part of [codeServer, vsix]) {
      if (!existsSync(part)) {
        throw new Error(`${part} is missing: run make test`);
      }
    }
    write(join(this.home, 'data', 'User', 'settings.json'), JSON.stringify({ ...quietEditor, ...offline }));
    this.configure({});
    // Its own launcher splits arguments at spaces.
    const node = join(codeServer, 'bin', 'node');
    const common = [
      join(codeServer, 'share', 'code-server', 'out', 'node', 'entry.js'),
      `--user-data-dir=${join(this.home, 'data')}`,
      `--extensions-dir=${join(this.home, 'extensions')}`,
    ];
    const env = { HOME: this.home, PATH: '/usr/bin:/bin', PASSWORD: this.password, EXTENSIONS_GALLERY: '{}' };
    await promisify(execFile)(node, [...common, '--install-extension', vsix], { env });

    const flags = ['--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
    if (options.trusted) {
      flags.push('--disable-workspace-trust');
    }
    const server = spawn(node, [...common, ...flags, this.project], { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(server, 'exit');
    this.stopServer = () => {
      if (server.pid && server.exitCode === null) {
        process.kill(-server.pid, 'SIGKILL'); // its own process group, with the extension host and the language server
      }
      return closed;
    };
    await workbench.signIn(await announcedAddress(server.stdout), this.password);
  }

  async close(): Promise<void> {
    await this.stopServer?.();
    rmSync(this.home, { recursive: true, maxRetries: 10 });
  }
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function announcedAddress(log: Readable): Promise<string> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) {
      setImmediate(() => log.resume());
      return address;
    }
  }
  throw new Error('code-server ended before it listened');
}

export const test = base.extend<{ session: Session; workbench: Workbench }>({
  launchOptions: [
    async ({ launchOptions }, use) => {
      const executablePath = execFileSync('which', [process.env.CHROMIUM || 'chromium'], { encoding: 'utf8' }).trim();
      const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
      await use({ ...launchOptions, executablePath, args });
    },
    { scope: 'worker' },
  ],
  workbench: ({ page }, use) => use(new Workbench(page)),
  session: async ({ page }, use, { outputDir }) => {
    const session = new Session();
    await use(session);
    const logs = join(session.home, 'data', 'logs');
    if (existsSync(logs)) {
      cpSync(logs, join(outputDir, 'logs'), { recursive: true });
    }
    await page.screenshot({ path: join(outputDir, 'last.png') }).finally(() => session.close());
  },
});
