// Exact interest on loans.
const Big = require("big.js");
const { below, record, printDigest } = require("../support/job.cjs");

for (let loan = 0; loan < 60; loan++) {
  const rate = new Big(1 + below(90)).div(12000);
  let owed = new Big(10000 + below(90000));
  const payment = owed.times(rate).div(new Big(1).minus(rate.plus(1).pow(-24))).round(2);
  for (let month = 0; month < 24; month++) owed = owed.plus(owed.times(rate).round(2, Big.roundHalfEven)).minus(payment);
  record([payment.toFixed(2), owed.toString(), payment.sqrt().toPrecision(12)]);
}
printDigest();
