import { isAbsolute, join } from 'node:path';
import { workspace } from 'vscode';
import type { Executable } from 'vscode-languageclient/node';

/** A change to one of these restarts the server. They are machine-scoped, so a repository cannot set them. */
export const launchSettings = ['solnotice.path', 'solnotice.runtimePath', 'solnotice.llm'];

/** Returns the settings that a running server applies. */
export function liveSettings(): Record<string, unknown> {
  const settings = workspace.getConfiguration('solnotice');
  return Object.fromEntries(['inlayHints', 'ghostText', 'device'].map((name) => [name, settings.get(name)]));
}

/** Says how to start the server. It throws if a setting cannot be used. */
export function executable(extensionPath: string): Executable {
  const bundled = join(extensionPath, 'server', 'bin', process.platform === 'win32' ? 'solnotice.exe' : 'solnotice');
  const args = ['lsp'];
  for (const name of ['url', 'model']) {
    const value = setting(`llm.${name}`);
    if (value) {
      args.push(`--llm-${name}=${value}`);
    }
  }
  const env = { ...process.env };
  const runtime = pathSetting('runtimePath');
  if (runtime) {
    env.SOLNOTICE_ORT_LIBRARY = runtime;
  }
  // Not in the workspace, where Windows would look for libraries.
  return { command: pathSetting('path') || bundled, args, options: { env, cwd: extensionPath } };
}

function setting(name: string): string {
  return workspace.getConfiguration('solnotice').get<string | null>(name)?.trim() ?? '';
}

function pathSetting(name: string): string {
  const path = setting(name);
  if (path && !isAbsolute(path)) {
    throw new Error(`the setting solnotice.${name} must be an absolute path, or empty`);
  }
  return path;
}
