import { commands, type ExtensionContext, window } from 'vscode';
import { Server } from './server';
import { StatusBar } from './status';

let server: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const started = new Server(context.extensionPath);
  server = started;
  context.subscriptions.push(
    new StatusBar(started),
    // The client library registers the server's commands under their own names, and only while it runs.
    commands.registerCommand('solnotice.file.document', () => documentFile(started)),
    commands.registerCommand('solnotice.workspace.document', () => started.execute('solnotice.documentWorkspace')),
    commands.registerCommand('solnotice.workspace.check', () => checkBeforeDeploy(started)),
    commands.registerCommand('solnotice.server.restart', () => started.restart()),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.close();
}

async function documentFile(server: Server): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (document && server.serves(document)) {
    await server.execute('solnotice.documentFile', document.uri.toString());
  } else {
    void window.showWarningMessage('solnotice: open a Solidity file first.');
  }
}

async function checkBeforeDeploy(server: Server): Promise<void> {
  const result = await server.execute<{ findings: number }>('solnotice.checkBeforeDeploy');
  if (result?.findings) {
    await commands.executeCommand('workbench.panel.markers.view.focus');
  }
}
