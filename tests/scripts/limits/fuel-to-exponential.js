// flags: --fuel 300000
// exit: 4
// no-stress: it runs until its fuel is spent
for(;;)(1.2345e-300).toExponential(100)
