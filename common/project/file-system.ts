/** All that discovery and analysis may ask of the disk. Paths are absolute. */

export interface FileSystem {
  /** What `~` stands for. */
  readonly home?: string;
  /** The text without its byte order mark, or nothing if the file cannot be read. */
  read(path: string): string | undefined;
  /** The file's bytes, each as one character. */
  readBinary?(path: string): string | undefined;
  /** A folder's entries by name, in order, or nothing if there is no such folder. */
  list(folder: string): Listing | undefined;
  /** Whether the folder is a link to one that its own path has already passed through. */
  isLoop?(folder: string): boolean;
  /** Whether the file's bytes are not text in the encoding that it is read in. */
  isMisencoded?(path: string): boolean;
}

export type Listing = ReadonlyMap<string, "file" | "folder"> & {
  /** The entries that are symbolic links. */
  readonly links?: ReadonlySet<string>;
};
