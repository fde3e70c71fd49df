/** @param {number[]} values The upper one of two middle values. They may be infinite. */
export const median = (values) => values.toSorted((a, b) => (a === b ? 0 : a - b))[values.length >> 1]
