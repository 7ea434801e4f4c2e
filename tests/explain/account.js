function account(owner, rate) {
  let balance = 0;
  const interest = () => balance * rate;
  balance += interest();
  return (amount) => `${owner}: ${(balance += amount)}`;
}
