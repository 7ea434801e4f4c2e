import Figure, { Shape, Options } from "./shapes.ts";
export { Shape, Options as Settings };
export { area, Unit, Size } from "./shapes.ts";
export const type = "typed";
export default Figure;
