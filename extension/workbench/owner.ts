import type * as vscode from "vscode";

/** Disposes of what it owns when it is disposed of itself. */
export class Owner implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  protected own<Resource extends vscode.Disposable>(resource: Resource): Resource {
    this.owned.push(resource);
    return resource;
  }

  dispose(): void {
    for (const resource of this.owned.splice(0).reverse()) resource.dispose();
  }
}
