// flags: --fuel 600000
// exit: 4
// no-stress: it runs until its fuel is spent
const m=new Map;for(let i=0;i<2e5;i++)m.set(i,i);for(let i=1;i<9e4;i++)m.delete(i);for(;;){const [a,b]=m}
