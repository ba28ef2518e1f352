/** Path arithmetic without Node. A result keeps the separator of the path that it came from. */

const windowsRoot = /^([A-Za-z]:|\\\\)/;

export const separatorOf = (path: string): string => (windowsRoot.test(path) ? "\\" : "/");

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || windowsRoot.test(path);
}

/** The path of an entry directly inside `folder`. */
export function childPath(folder: string, name: string): string {
  const separator = separatorOf(folder);
  return folder.endsWith(separator) ? folder + name : folder + separator + name;
}

/** Follows `path`, which may be absolute or hold `..`, from the absolute `folder`. */
export function resolvePath(folder: string, path: string): string {
  const whole = isAbsolute(path) ? path : `${folder}/${path}`;
  const separator = separatorOf(whole);
  const root = /^([A-Za-z]:[\\/]?|\\\\|\/)?/.exec(whole)?.[0] ?? "";
  const parts: string[] = [];
  for (const part of whole.slice(root.length).split(separator === "/" ? "/" : /[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return root.replace("/", separator) + parts.join(separator);
}

/** The top of the file system is its own parent. */
export function parentPath(path: string): string {
  return resolvePath(path, "..");
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf(separatorOf(path)) + 1);
}

/** The interpreter of the virtual environment in `folder`. */
export function environmentPython(folder: string): string {
  return resolvePath(folder, windowsRoot.test(folder) ? "Scripts/python.exe" : "bin/python");
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(childPath(folder, ""));
}

/** The names that lead from `folder` down to `path`, which is inside it. */
export function partsBelow(folder: string, path: string): string[] {
  return path.slice(folder.length).split(separatorOf(folder)).filter(Boolean);
}

/** The folder itself, then each one above it. */
export function ancestors(folder: string): string[] {
  const parent = parentPath(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}
