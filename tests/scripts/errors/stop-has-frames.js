// flags: --fuel 10000
function spin() { for (;;); }
const start = () => [spin()];
start();
// stderr: at spin (
// stderr: at start (
// exit: 4
