/** Scrolls through content of any height. Where the scroll bar is too coarse, the wheel stays exact. */
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { clamp, rowHeight, tallestCanvas } from "./geometry.ts";

export interface Scroll {
  /** In pixels of the content. */
  top: number;
  left: number;
  canvasHeight: number;
  scrollTo: (to: { top?: number; left?: number }) => void;
}

export function useScroll(element: HTMLElement | null, content: number, room: number): Scroll {
  const canvasHeight = Math.min(content, tallestCanvas);
  const most = Math.max(0, content - room);
  const scale = content > canvasHeight ? most / (canvasHeight - room) : 1;
  const [place, setPlace] = useState({ top: 0, left: 0 });
  /** `bar` is where the scroll bar stood when `top` was settled. */
  const settled = useRef({ top: 0, bar: 0 });

  const scrollTo = useCallback<Scroll["scrollTo"]>(
    ({ top = settled.current.top, left }) => {
      if (!element) return;
      const within = clamp(top, 0, most);
      element.scrollTo({ top: within / scale, left });
      settled.current = { top: within, bar: element.scrollTop };
      setPlace({ top: within, left: element.scrollLeft });
    },
    [element, most, scale],
  );

  // The content's height has changed, and with it what the bar's place means.
  useLayoutEffect(() => {
    const top = Math.min(settled.current.top, most);
    element?.scrollTo({ top: top / scale });
    settled.current = { top, bar: element?.scrollTop ?? 0 };
  }, [element, most, scale]);

  useEffect(() => {
    if (!element) return;
    const onScroll = (): void => {
      const bar = element.scrollTop;
      const isAtEnd = bar >= element.scrollHeight - element.clientHeight - 1;
      if (bar !== settled.current.bar) settled.current = { top: isAtEnd ? most : bar * scale, bar };
      setPlace({ top: settled.current.top, left: element.scrollLeft });
    };
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      const unit = [1, rowHeight, room][event.deltaMode] ?? 1;
      scrollTo({
        top: settled.current.top + event.deltaY * unit,
        left: element.scrollLeft + event.deltaX * unit,
      });
    };
    const listening = new AbortController();
    const { signal } = listening;
    element.addEventListener("scroll", onScroll, { signal });
    if (scale > 1) element.addEventListener("wheel", onWheel, { signal, passive: false });
    return () => listening.abort();
  }, [element, most, room, scale, scrollTo]);

  return { top: Math.min(place.top, most), left: place.left, canvasHeight, scrollTo };
}
