// Loan schedules, and functions to sixty digits.
// library: Decimal = decimal.js/decimal.js
/* global Decimal, below, record, printDigest */

Decimal.set({ precision: 60 });

for (let loan = 0; loan < 12; loan++) {
  let balance = new Decimal(50000 + below(400000));
  const rate = new Decimal(150 + below(600)).div(120000);
  const payment = balance.times(rate).div(Decimal.sub(1, rate.plus(1).pow(-360)));
  for (let month = 0; month < 360; month++) {
    balance = balance.plus(balance.times(rate).toDecimalPlaces(2)).minus(payment);
    record(balance.toFixed(2));
  }
  record([payment.sqrt(), payment.ln(), rate.exp(), rate.sin(), rate.atan()].join(" "));
}
printDigest();
