export interface Shape { side: number }
export type Size = number;
interface Options {}
export { Options };
export declare const absent: number;
export enum Unit { Metre }
export enum Unit { Foot = 1 }
export function area(shape: Shape): number;
export function area(shape: any) { return shape.side ** 2; }
export default abstract class Figure<T> {}
