import type { KeyboardEvent } from "react";

/** Moves the keyboard's focus among a tree's items, as in VS Code's own lists. */
export function moveAmongItems(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=treeitem]")];
  const at = items.findIndex((item) => item.contains(document.activeElement));
  const index = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key];
  if (index === undefined) return;
  event.preventDefault();
  items[index]?.focus();
}

/** Enter and Space act on an item, unless they are meant for a button inside it. */
export function onItemKeys(actions: {
  enter: () => void;
  space?: () => void;
}): (event: KeyboardEvent) => void {
  return (event) => {
    const action = { Enter: actions.enter, " ": actions.space ?? actions.enter }[event.key];
    if (!action || event.target !== event.currentTarget) return;
    event.preventDefault();
    action();
  };
}
