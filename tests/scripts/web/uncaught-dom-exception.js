throw new DOMException("it took too long", "TimeoutError");
// stderr: TimeoutError: it took too long
// exit: 1
