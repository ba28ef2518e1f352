export const remoteCalls = {};
