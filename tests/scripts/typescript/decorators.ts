@sealed class A {}
// stderr: decorators are not supported
// exit: 1
