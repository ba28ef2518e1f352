export const automationCalls = {};
