/** A pause passes through every generator above it, which costs more than most steps of work do. */
const stepsPerPause = 64;

let steps = 0;

export const isPauseDue = (): boolean => ++steps % stepsPerPause === 0;
