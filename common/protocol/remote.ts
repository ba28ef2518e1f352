export type RemoteCalls = object;
export type RemoteEvents = object;
