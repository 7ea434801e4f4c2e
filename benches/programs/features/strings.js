// Building, searching, slicing and converting strings.
const SIZE = 80000;

const cities = ["Lisbon", "Oslo", "Nairobi", "Quito", "Kraków"];

let report = "";
let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  const line = `${String(i).padStart(7, "0")}, ${cities[i % 5]} ,${(i % 1000) / 8}`;
  const [id, city, amount] = line.split(",");
  const name = city.trim().toUpperCase();
  if (name.startsWith("O") || name.includes("IT")) checksum += name.indexOf("O");
  report += [name.slice(0, 3), id.substring(4), amount.replace(".", ",")].join(";") + "\n";
}
for (let at = 0; at < report.length; at++) checksum = (checksum * 31 + report.charCodeAt(at)) | 0;
console.log(checksum, report.length);
