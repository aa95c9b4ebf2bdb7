import { EventEmitter, languages, type TextDocument, window, workspace } from 'vscode';
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  LSPErrorCodes,
  ResponseError,
} from 'vscode-languageclient/node';
import { executable, launchSettings, liveSettings } from './settings';

// The pattern covers a .sol file that another extension has given a language of another name.
// Other schemes, such as the old side of a diff, are not the user's to edit.
const documentSelector = [
  { scheme: 'file', language: 'solidity' },
  { scheme: 'file', pattern: '**/*.sol' },
  { scheme: 'untitled', language: 'solidity' },
];

export interface Coverage {
  documented: number;
  total: number;
}

/** The language server, across its restarts. */
export class Server {
  private readonly output = window.createOutputChannel('solnotice', { log: true });
  private readonly stateChanged = new EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;

  private readonly settingsListener = workspace.onDidChangeConfiguration((change) => {
    if (launchSettings.some((name) => change.affectsConfiguration(name))) {
      void this.restart();
    } else if (change.affectsConfiguration('solnotice')) {
      void this.sendSettings();
    }
  });

  private client: LanguageClient | undefined;
  /** Starts and stops wait for each other here, so that there is never a second server. It never rejects. */
  private transition = Promise.resolve();

  constructor(private readonly extensionPath: string) {}

  serves(document: TextDocument): boolean {
    return languages.match(documentSelector, document) > 0;
  }

  restart(): Promise<void> {
    this.transition = this.transition
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => void window.showErrorMessage(`solnotice did not start: ${reason(error)}`))
      .then(() => this.stateChanged.fire());
    return this.transition;
  }

  async close(): Promise<void> {
    this.settingsListener.dispose();
    await this.transition;
    await this.stop();
    this.output.dispose();
  }

  /** Runs one of the server's commands. There is no result if the user cancels it. */
  async execute<Result>(command: string, ...args: string[]): Promise<Result | undefined> {
    const client = await this.running();
    if (!client) {
      throw new Error('solnotice is not running. Run "solnotice: Restart the Server" to see why.');
    }
    try {
      return (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args })) as Result;
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) {
        return undefined;
      }
      throw error;
    }
  }

  /** There is no result while the server is down. */
  async coverage(document: TextDocument): Promise<Coverage | undefined> {
    const client = await this.running();
    return client?.sendRequest('solnotice/coverage', { textDocument: { uri: document.uri.toString() } });
  }

  // The client library can do this, but shows an error when the same change also restarts the server.
  private async sendSettings(): Promise<void> {
    const client = await this.running();
    await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { solnotice: liveSettings() } });
  }

  private async running(): Promise<LanguageClient | undefined> {
    await this.transition;
    return this.client?.isRunning() ? this.client : undefined;
  }

  private async start(): Promise<void> {
    const client = new LanguageClient('solnotice', 'solnotice', executable(this.extensionPath), {
      documentSelector,
      outputChannel: this.output,
      initializationOptions: liveSettings,
    });
    client.onDidChangeState(() => this.stateChanged.fire());
    await client.start();
    this.client = client;
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not stop in time is killed by the client library.
    await client?.dispose().catch((error: unknown) => this.output.warn(reason(error)));
  }
}

function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
