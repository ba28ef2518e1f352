/** The workbench finds links and icons in text that looks plain. A user's text must stay text. */

/** A notification turns `[label](command:…)` into a link. A zero-width space prevents that. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** The status bar and pickers turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll(/\$\([\w~-]+\)/g, "\\$&");
}
