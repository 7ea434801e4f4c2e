// The bundler gives each example as its text.
declare module "*.js" {
  const text: string;
  export default text;
}

declare module "*.lox" {
  const text: string;
  export default text;
}

// TypeScript, under a name that keeps the compiler from reading it as a module of the page.
declare module "*.typed" {
  const text: string;
  export default text;
}
