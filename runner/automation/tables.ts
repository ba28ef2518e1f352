export const automationTables = ``;
