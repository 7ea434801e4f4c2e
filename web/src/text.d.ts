// The bundler gives each example as its text.
declare module "*.js" {
  const text: string;
  export default text;
}

declare module "*.lox" {
  const text: string;
  export default text;
}
