export let count = 1;
export default () => ++count;
