export const partitionCalls = {};
