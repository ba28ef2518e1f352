/**
 * How a file of the working tree stands to a blob. Git would have to run the repository's filters to
 * tell, so the two usual ones are known here: line endings, and Git LFS.
 */
import { hash } from "node:crypto";

export function isBlob(bytes: Buffer, id: string): boolean {
  const algorithm = id.length === 64 ? "sha256" : "sha1";
  const hashesToId = (content: Buffer): boolean =>
    hash(algorithm, Buffer.concat([Buffer.from(`blob ${content.length}\0`), content])) === id;
  return hashesToId(bytes) || (hasCrLf(bytes) && hashesToId(replaced(bytes, /\r\n/g, "\n")));
}

/** The blob as it would be in the place of `now`. */
export function asCheckedOut(blob: Buffer, now: Buffer | undefined): Buffer {
  if (!now) return blob;
  const pointer = /^version \S+\noid sha256:(\w+)\n/.exec(blob.toString("latin1", 0, 200))?.[1];
  if (pointer && pointer === hash("sha256", now)) return now;
  return hasCrLf(now) && !hasCrLf(blob) ? replaced(blob, /\n/g, "\r\n") : blob;
}

/** As in git, a zero byte marks a file as binary. */
function hasCrLf(bytes: Buffer): boolean {
  return bytes.includes("\r\n") && !bytes.includes(0);
}

function replaced(bytes: Buffer, ending: RegExp, by: string): Buffer {
  return Buffer.from(bytes.toString("latin1").replace(ending, by), "latin1");
}
