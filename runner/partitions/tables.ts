export const partitionTables = ``;
