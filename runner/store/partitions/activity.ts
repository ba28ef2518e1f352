/** What is queued or running just now. It is never stored, so a killed runner leaves nothing stale. */
import { subjectId, type Subject } from "../../../common/model/partitions.ts";

export interface Claim {
  state: "queued" | "running";
  partitions: Iterable<string>;
  backfill?: string;
}

export class Activity {
  private readonly claims = new Map<string, Map<string, Claim>>();
  private readonly subjects = new Map<string, Subject>();
  private readonly versions = new Map<string, number>();

  /** Replaces the owner's claim on the subject. An owner is a step, or a part of a backfill. */
  set(subject: Subject, owner: string, claim: Claim | undefined): void {
    const id = subjectId(subject);
    const claims = this.claims.get(id) ?? new Map<string, Claim>();
    this.claims.set(id, claims);
    if (claim) claims.set(owner, claim);
    else claims.delete(owner);
    if (claims.size > 0) this.subjects.set(id, subject);
    else this.subjects.delete(id);
    this.versions.set(id, this.version(subject) + 1);
  }

  /** Running comes last, so that it shows over queued. */
  on(subject: Subject): Claim[] {
    const claims = [...(this.claims.get(subjectId(subject))?.values() ?? [])];
    return claims.sort((a, b) => Number(a.state === "running") - Number(b.state === "running"));
  }

  all(): { subject: Subject; claim: Claim }[] {
    const subjects = [...this.subjects.values()];
    return subjects.flatMap((subject) => this.on(subject).map((claim) => ({ subject, claim })));
  }

  /** Grows with each change to the subject's claims. */
  version(subject: Subject): number {
    return this.versions.get(subjectId(subject)) ?? 0;
  }
}
