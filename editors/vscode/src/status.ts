import { Disposable, languages, StatusBarAlignment, ThemeColor, window, workspace } from 'vscode';
import type { Coverage, Server } from './server';

const quietMilliseconds = 200;

/** Shows how many of the active file's declarations have a notice. */
export class StatusBar implements Disposable {
  private readonly item = window.createStatusBarItem('coverage', StatusBarAlignment.Right, 100);
  private readonly listeners: Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.item.name = 'solnotice coverage';
    const refreshSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), quietMilliseconds);
    };
    this.listeners = Disposable.from(
      server.onDidChangeState(refreshSoon),
      window.onDidChangeActiveTextEditor(refreshSoon),
      workspace.onDidOpenTextDocument(refreshSoon), // also fired when a document's language changes
      languages.onDidChangeDiagnostics(refreshSoon),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.item.dispose();
  }

  private async refresh(): Promise<void> {
    const document = window.activeTextEditor?.document;
    if (!document || !this.server.serves(document)) {
      this.item.hide();
      return;
    }
    const turn = this.timer;
    // A file that cannot be checked has a diagnostic that says why.
    const coverage = await this.server.coverage(document).catch(() => ({ documented: 0, total: 0 }));
    if (turn === this.timer) {
      this.show(coverage);
    }
  }

  private show(coverage: Coverage | undefined): void {
    if (coverage?.total === 0) {
      this.item.hide();
      return;
    }
    if (coverage) {
      const { documented, total } = coverage;
      this.item.text = `$(${documented === total ? 'check' : 'comment'}) Notices ${documented}/${total}`;
      this.item.tooltip = `${documented} of ${total} in this file have a notice. Click to check the workspace.`;
      this.item.command = 'solnotice.workspace.check';
      this.item.backgroundColor = undefined;
    } else {
      this.item.text = '$(warning) solnotice';
      this.item.tooltip = 'solnotice is not running. Click to restart it.';
      this.item.command = 'solnotice.server.restart';
      this.item.backgroundColor = new ThemeColor('statusBarItem.warningBackground');
    }
    this.item.show();
  }
}
