// flags: --fuel 300000
// exit: 4
// no-stress: it runs until its fuel is spent
Function(Array.from({length:15000},(_, i)=>`let v${i}=Math.random();`).join('')+'for(;;)globalThis.k=()=>['+Array.from({length:15000},(_, i)=>'v'+i)+']')()
