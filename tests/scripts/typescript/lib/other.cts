export interface Unused {}
exports.size = 21 as number;
