export const remoteTables = ``;
