/** A scratch project in a git repository. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { impactOf } from "../../app/impact/impact.ts";
import { assetChanges, type Impact } from "../../common/model/impact.ts";
import { dedent, Project } from "../support/project.ts";

export class Repository extends Project {
  git(...words: string[]) {
    const settings = [
      "user.name=test",
      "user.email=test@example.com",
      "protocol.file.allow=always",
    ];
    return execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...words], {
      cwd: this.root,
      env: { ...this.env, GIT_CONFIG_NOSYSTEM: "1" },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  commit(folder = ".") {
    this.git("-C", folder, "add", "--all");
    this.git("-C", folder, "commit", "--quiet", "--allow-empty", "--message", "Edit");
  }

  /** Commits the files on `main`, and goes on in the branch `work`. */
  branch(folder = ".") {
    this.git("-C", folder, "init", "--quiet", "--initial-branch", "main");
    this.commit(folder);
    this.git("-C", folder, "checkout", "--quiet", "-b", "work");
    return this;
  }

  impact(revision?: string, folder = ".") {
    return impactOf({ folder: join(this.root, folder), revision });
  }

  /** The lists that are not empty. */
  async lists(revision?: string, folder?: string) {
    return listsOf(await this.impact(revision, folder));
  }
}

export function listsOf(impact: Impact) {
  return Object.fromEntries(
    assetChanges.flatMap((change) => (impact[change].length > 0 ? [[change, impact[change]]] : [])),
  );
}

export const python = (body: string) => `import dagster as dg\n${dedent(body)}\n`;
