// flags: --fuel 300000
// exit: 4
// no-stress: it runs until its fuel is spent
const a=Array.from({length:5e4},()=>({}));for(;;)gc()
