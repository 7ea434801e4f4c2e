export * from "./passes-on.cjs";
