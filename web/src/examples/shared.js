function openAccount(owner) {
  let balance = 0;
  return {
    deposit: amount => (balance += amount),
    report: () => `${owner} has ${balance}`,
  };
}

let account = openAccount("Ada");
account.deposit(30);
account.deposit(12);
console.log(account.report());
