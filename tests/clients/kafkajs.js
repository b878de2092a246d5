// Usage: node kafkajs.js URL. Prints an Avro record as a second client reads it back.
import { SchemaRegistry, SchemaType } from "@kafkajs/confluent-schema-registry";

const newClient = () => new SchemaRegistry({ host: process.argv[2] });
const schema = JSON.stringify({
  type: "record",
  namespace: "shop",
  name: "Order",
  fields: [{ name: "city", type: "string" }],
});

// The first registration finds no config for the subject and writes one; the second finds it.
await newClient().register({ type: SchemaType.AVRO, schema });
const { id } = await newClient().register({ type: SchemaType.AVRO, schema });
const message = await newClient().encode(id, { city: "Tromsø" });
console.log(JSON.stringify(await newClient().decode(message)));
