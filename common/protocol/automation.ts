export type AutomationCalls = object;
export type AutomationEvents = object;
