const element = <div class="a">text</div>;
// stderr: JSX is not supported
// exit: 1
