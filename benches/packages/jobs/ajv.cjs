// Compiling JSON schemas, and validating orders against them.
const Ajv = require("ajv");
const { times, order, record, printDigest } = require("../support/job.cjs");

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties), additionalProperties: false });
const ajv = new Ajv({ allErrors: true });
ajv.addSchema(object({ title: { type: "string", minLength: 3 }, count: { type: "integer", maximum: 8 }, cents: { type: "number" } }), "item");
for (let version = 0; version < 20; version++) {
  const validate = ajv.compile(object({
    id: { type: "integer", minimum: version },
    customer: object({ name: { type: "string" }, email: { type: "string", pattern: "^\\S+@\\S+$" }, site: { type: "string" } }),
    placed: { type: "string" },
    status: { enum: ["open", "paid"] },
    items: { type: "array", items: { $ref: "item" }, maxItems: 4 },
  }));
  for (const sample of times(300, order)) record(validate(sample) || ajv.errorsText(validate.errors));
}
printDigest();
