/** The variables that keep an idle runner small where the C library is glibc. */

export const allocatorSettings = {
  // Left to itself, glibc soon puts large buffers in its heap too, and cannot give their room back.
  // This is just above the 64 KiB that Node takes for each read from a pipe.
  MALLOC_MMAP_THRESHOLD_: "66000",
  // Each of Node's helper threads would keep a heap of its own.
  MALLOC_ARENA_MAX: "1",
};
