/** Stands for a Secret's value wherever one is shown. Sent back, it means "keep what is stored". */
export const MASK = "(hidden)";

/** On the new side of a diff: a value that differs from the old side's. */
export const MASK_CHANGED = "(hidden, changed)";
