console.log("never printed");
await 0;
