export type PartitionCalls = object;
export type PartitionEvents = object;
