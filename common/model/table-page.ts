/** How much of a copy is read at a time. */

export const maxRowsInPage = 100_000;

/** What comes with a preview, and the length to which the viewer cuts cells. */
export const firstPage = { rows: 200, cells: 20_000, cellLength: 1_000 };
