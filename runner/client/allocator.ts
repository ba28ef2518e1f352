/** The variables that keep an idle runner small where the C library is glibc. */

export const allocatorSettings = {
  // Left to itself, glibc soon puts large buffers in its heap too, and cannot give their room back.
  MALLOC_MMAP_THRESHOLD_: "131072",
  // Each of Node's helper threads would keep a heap of its own.
  MALLOC_ARENA_MAX: "1",
};
